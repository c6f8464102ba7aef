/* An architecture without assembly loops is checked by the kernels that are written in C. */
#include "utils/validate/loops.h"

#include <errno.h>

size_t assembly_loops(struct loop loops[MAX_ASSEMBLY_LOOPS])
{
    (void)loops;
    return 0;
}

bool write_code_block(unsigned char block[CODE_BLOCK_BYTES], const unsigned char *target)
{
    (void)block;
    (void)target;
    errno = ENOTSUP;
    return false;
}
