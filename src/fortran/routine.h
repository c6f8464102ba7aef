/* How Fortran calls C: each argument by reference, then the length of each string by value. */
#ifndef PAPILLON_FORTRAN_ROUTINE_H
#define PAPILLON_FORTRAN_ROUTINE_H

#include <papix.h>

/* Opens a subroutine's definition, under each of the four names that compilers look for. */
#define SPELLINGS(lower, upper, ...)                                \
    void lower##_(__VA_ARGS__);                                     \
    void lower(__VA_ARGS__) __attribute__((alias(#lower "_")));     \
    void lower##__(__VA_ARGS__) __attribute__((alias(#lower "_"))); \
    void upper(__VA_ARGS__) __attribute__((alias(#lower "_")));     \
    void lower##_(__VA_ARGS__)

#define PAPIF(lower, upper, ...) SPELLINGS(papif_##lower, PAPIF_##upper, __VA_ARGS__)
#define PAPIXF(lower, upper, ...) SPELLINGS(papixf_##lower, PAPIXF_##upper, __VA_ARGS__)

/* Some compilers pass an int and others a size_t; reading an int is right for both. */
typedef int string_length;

/* A Fortran string without its trailing blanks, and with a NUL. Only a long one is allocated. */
struct c_string {
    char *text; /* NULL if memory ran out. */
    char room[PAPI_2MAX_STR_LEN];
};

/* Returns string->text. */
const char *c_string_make(struct c_string *string, const char *fortran, string_length length);
void c_string_free(struct c_string *string);

/* Each gives the call's result, or PAPI_ENOMEM. */
int call_with_string(int (*call)(const char *), const char *fortran, string_length length);
int call_with_set_and_string(int (*call)(int, const char *), int set, const char *fortran,
                             string_length length);

/* As Fortran's assignment: cut to the length, or filled up with blanks. */
void assign_string(char *fortran, string_length length, const char *text);

#endif
