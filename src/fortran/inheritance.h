/* PAPIF_set_inherit names no set, so its choice is applied to each set as Fortran starts it. */
#ifndef PAPILLON_FORTRAN_INHERITANCE_H
#define PAPILLON_FORTRAN_INHERITANCE_H

int inheritance_choose(int inherit);
void inheritance_forget(void);

/* Leaves the set alone if no choice was made. */
int inheritance_apply(int set);

#endif
