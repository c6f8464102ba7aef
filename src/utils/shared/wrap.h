/* Breaks text into lines, between words where it can. */
#ifndef PAPILLON_UTILS_SHARED_WRAP_H
#define PAPILLON_UTILS_SHARED_WRAP_H

/* Returns the length of the line that starts at *text, and moves *text to the next one. */
int wrap_take_line(const char **text, int width);

/* Prints the text from column `indent`, where the cursor must already be, within 80 columns. */
void wrap_print(const char *text, int indent);

#endif
