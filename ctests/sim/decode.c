/* SPDX-License-Identifier: GPL-2.0-or-later
 * The tool's decoder on any bytes. What it makes of real instructions is tested in inside/. */
#include "papisim/flags.h"
#include "papisim/operations.h"

#include "support/random.h"
#include "support/testing.h"

TEST(any_bytes_decode_to_something_that_the_tool_can_count)
{
    static const uint8_t openers[] = {0x0f, 0x38, 0x3a, 0x66, 0xf2, 0xf3, 0xc4, 0xc5, 0xe2, 0x48};
    struct random random = random_seeded(1);
    int fmas = 0;

    for (int trial = 0; trial < 200000; trial++) {
        const size_t length = 1 + random_below(&random, MAX_INSTRUCTION_BYTES);
        uint8_t *code = malloc(length); /* ASan sees a read past its end. */

        assert_non_null(code);
        for (size_t i = 0; i < length; i++)
            code[i] = random_one_in(&random, 2) ? random_pick(&random, openers)
                                                : (uint8_t)random_next(&random);

        const struct instruction instruction = decode(code, length);

        assert_false(flags_are_dead_at(code, length, 0) && length < MAX_INSTRUCTION_BYTES);
        free(code);
        assert_true(operation_of(&instruction) < OPERATION_COUNT);
        if (instruction.operations) {
            assert_between(instruction.operations, 1, 16);
            assert_between(instruction.fp_kind, SIM_FP_ADDS, SIM_FP_OTHERS);
            assert_between(instruction.fp_shape, SIM_SP_SCALARS, SIM_DP_VECTORS);
            assert_equal(instruction.flow, FLOW_STRAIGHT);
        }
        if (instruction.is_fma3) { /* These index the table of helpers and the registers. */
            const struct encoding *encoding = &instruction.encoding;

            assert_between(encoding->opcode, 0x96, 0xbf);
            assert_between(encoding->opcode % 16, 6, 15);
            assert_true(encoding->reg_high + encoding->reg < 16 && encoding->vvvv < 16);
            assert_true(encoding->rm_high + encoding->rm < 16);
            fmas++;
        }
    }
    assert_true(fmas > 0);
}

#define assert_flags(are_dead, bytes)                                    \
    do {                                                                 \
        static const uint8_t code[64] = bytes "\xc3"; /* ret */          \
        assert_equal(flags_are_dead_at(code, sizeof code, 0), are_dead); \
    } while (0)
#define CMP "\x48\x39\xc8"

TEST(flags_are_dead_only_if_they_are_set_before_any_use)
{
    assert_flags(true, CMP);
    assert_flags(true, "\x48\x8b\x84\xd8\x13\x13\x13\x13" CMP);         /* mov d32(,,8) */
    assert_flags(true, "\x48\xb8\x13\x13\x13\x13\x13\x13\x13\x13" CMP); /* movabs */
    assert_flags(true, "\x66\xc7\x40\x13\x13\x13" CMP);                 /* movw $i16, d8() */
    assert_flags(true, "\xc5\xfd\xc6\x05\x13\x13\x13\x13\x13" CMP);     /* vshufpd d32(%rip) */
    assert_flags(false, "");
    assert_flags(false, "\xb8" CMP "\x00");          /* mov $i32 */
    assert_flags(false, "\x13\xc0" CMP);             /* adc */
    assert_flags(false, "\x83\xd8\x01" CMP);         /* sbb $1 */
    assert_flags(false, "\xd1\xd0" CMP);             /* rcl */
    assert_flags(false, "\x0f\x44\xc1" CMP);         /* cmove */
    assert_flags(false, "\xff\xc0\x72\x00" CMP);     /* inc; jc */
    assert_flags(false, "\x66\x0f\x38\xf6\xc1" CMP); /* adcx */
}

#define ADC "\x13\xc0"

TEST(the_search_for_a_use_of_the_flags_follows_direct_jumps_and_calls)
{
    assert_flags(true, "\xeb\x02" ADC CMP);
    assert_flags(true, "\xe9\x02\x00\x00\x00" ADC CMP);
    assert_flags(true, "\xe8\x02\x00\x00\x00" ADC CMP);
    assert_flags(true, "\xeb\x03" CMP "\xeb\xfb" ADC); /* Forwards, and back. */
    assert_flags(false, "\xeb\x03" CMP ADC);
    assert_flags(false, "\xe8\x03\x00\x00\x00" CMP ADC);
    assert_flags(false, "\xeb\xfe" CMP);             /* To itself. */
    assert_flags(false, "\xeb\xfb" CMP);             /* To before the start. */
    assert_flags(false, "\xe9\x00\x01\x00\x00" CMP); /* Beyond the end. */
    assert_flags(false, "\xff\xe0" CMP);             /* jmp *%rax */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_decode_to_something_that_the_tool_can_count),
        cmocka_unit_test(flags_are_dead_only_if_they_are_set_before_any_use),
        cmocka_unit_test(the_search_for_a_use_of_the_flags_follows_direct_jumps_and_calls)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
