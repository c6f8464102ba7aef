/* Real CPUs, the table that each must get, and the fewest presets that it may have. Where PAPI
 * has more than 40 on the CPU, or the table can't reach 40, the minimum is PAPI's number. */
#ifndef PAPILLON_PRESETS_PROMISED_CPUS_H
#define PAPILLON_PRESETS_PROMISED_CPUS_H

static const struct promised_cpu {
    const char *identity;
    const char *table;
    unsigned minimum;
} promised_cpus[] = {
    {"AuthenticAMD-6-08-1", "amd64_k7", 18},
    {"AuthenticAMD-15-05-1", "amd64_k8_revb", 36},
    {"AuthenticAMD-15-05-8", "amd64_k8_revc", 36},
    {"GenuineIntel-15-02-7", "netburst", 23},
    {"GenuineIntel-6-0F-6", "core", 52},
    {"sparc-niagara2", "niagara2", 20},
    {"mips-MIPS 24Kc V5.0", "mips_24k", 25},

    {"GenuineIntel-6-1A-5", "nhm", 64},
    {"GenuineIntel-6-2E-6", "nhm_ex", 64},
    {"GenuineIntel-6-25-5", "wsm", 64},
    {"GenuineIntel-6-2C-2", "wsm_dp", 64},
    {"GenuineIntel-6-2A-7", "snb", 50},
    {"GenuineIntel-6-2D-7", "snb_ep", 50},
    {"GenuineIntel-6-3A-9", "ivb", 50},
    {"GenuineIntel-6-3E-4", "ivb_ep", 50},
    {"GenuineIntel-6-3C-3", "hsw", 56},
    {"GenuineIntel-6-3F-2", "hsw_ep", 56},
    {"GenuineIntel-6-3D-4", "bdw", 60},
    {"GenuineIntel-6-4F-1", "bdw_ep", 60},
    {"GenuineIntel-6-9E-D", "skl", 59},
    {"GenuineIntel-6-55-4", "skx", 59},
    {"GenuineIntel-6-55-7", "clx", 59},
    {"GenuineIntel-6-55-B", "clx", 59},
    {"GenuineIntel-6-7E-5", "icl", 42},
    {"GenuineIntel-6-6A-6", "icx", 42},
    {"GenuineIntel-6-8C-1", "tgl", 42},
    {"GenuineIntel-6-A7-1", "rkl", 42},
    {"GenuineIntel-6-8F-8", "spr", 43},
    {"GenuineIntel-6-CF-2", "emr", 43},
    {"GenuineIntel-6-AD-1", "gnr", 43},
    {"GenuineIntel-6-AF-3", "srf", 40},
    {"GenuineIntel-6-DD-1", "cwf", 40},
    {"GenuineIntel-6-97-5", "adl_glc", 40}, /* A model with no E-cores. */
    {"GenuineIntel-6-BE-0", "adl_grt", 40},
    {"GenuineIntel-6-97-2/cpu_core", "adl_glc", 40},
    {"GenuineIntel-6-B7-1/cpu_atom", "adl_grt", 40},
    {"GenuineIntel-6-AA-4/cpu_core", "mtl_rwc", 40},
    {"GenuineIntel-6-AA-4/cpu_atom", "mtl_cmt", 40},
    {"GenuineIntel-6-BD-1/cpu_core", "lnl_lnc", 40},
    {"GenuineIntel-6-BD-1/cpu_atom", "lnl_skt", 40},
    {"GenuineIntel-6-C6-2/cpu_core", "arl_lnc", 40},
    {"GenuineIntel-6-C6-2/cpu_atom", "arl_skt", 40},
    {"GenuineIntel-6-C5-2/cpu_lowpower", "arl_cmt", 40},
    {"GenuineIntel-6-CC-2/cpu_core", "ptl_cgc", 40},
    {"GenuineIntel-6-CC-2/cpu_atom", "ptl_dkt", 40},

    {"AuthenticAMD-23-01-2", "amd64_fam17h_zen1", 40},
    {"AuthenticAMD-23-31-0", "amd64_fam17h_zen2", 40},
    {"AuthenticAMD-25-01-1", "amd64_fam19h_zen3", 40},
    {"AuthenticAMD-25-11-1", "amd64_fam19h_zen4", 40},
    {"AuthenticAMD-26-02-1", "amd64_fam1ah_zen5", 40},

    {"arm-41-D03-r1p0", "arm_ac53", 14},
    {"arm-41-D07-r1p0", "arm_ac57", 21},
    {"arm-41-D08-r1p0", "arm_ac72", 21},
    {"arm-41-D0B-r1p0", "arm_ac76", 40},
    {"arm-41-D0C-r1p0", "arm_n1", 40},
    {"arm-41-D49-r0p3", "arm_n2", 40},
    {"arm-41-D49-r0p0", "arm_n2_r0p2", 40},
    {"arm-41-D40-r1p0", "arm_v1", 40},
    {"arm-41-D4F-r1p0", "arm_v2", 47},
    {"arm-46-001-r1p0", "arm_a64fx", 40},

    {"power-POWER9, altivec supported", "power9", 42},
    {"power-POWER10 (architected), altivec supported", "power10", 41},
};

#endif
