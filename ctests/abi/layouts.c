/* The layouts of PAPI 7.2's structs on 64-bit Linux. */
#include <papi.h>
#include <stddef.h>

#ifdef __LP64__

#define SIZE(type, size) _Static_assert(sizeof(type) == (size), #type " changed its size")
#define FIELD(type, field, offset) \
    _Static_assert(offsetof(type, field) == (offset), #type "." #field " moved")

SIZE(PAPI_event_info_t, 23068);
FIELD(PAPI_event_info_t, symbol, 4);
FIELD(PAPI_event_info_t, short_descr, 1028);
FIELD(PAPI_event_info_t, long_descr, 1092);
FIELD(PAPI_event_info_t, component_index, 2116);
FIELD(PAPI_event_info_t, units, 2120);
FIELD(PAPI_event_info_t, location, 2184);
FIELD(PAPI_event_info_t, data_type, 2188);
FIELD(PAPI_event_info_t, value_type, 2192);
FIELD(PAPI_event_info_t, timescope, 2196);
FIELD(PAPI_event_info_t, update_type, 2200);
FIELD(PAPI_event_info_t, update_freq, 2204);
FIELD(PAPI_event_info_t, count, 2208);
FIELD(PAPI_event_info_t, event_type, 2212);
FIELD(PAPI_event_info_t, derived, 2216);
FIELD(PAPI_event_info_t, postfix, 2280);
FIELD(PAPI_event_info_t, code, 2536);
FIELD(PAPI_event_info_t, name, 2584);
FIELD(PAPI_event_info_t, note, 5656);
FIELD(PAPI_event_info_t, num_quals, 6680);
FIELD(PAPI_event_info_t, quals, 6684);
FIELD(PAPI_event_info_t, quals_descrs, 14876);

SIZE(PAPI_component_info_t, 3296);
FIELD(PAPI_component_info_t, short_name, 128);
FIELD(PAPI_component_info_t, description, 192);
FIELD(PAPI_component_info_t, version, 320);
FIELD(PAPI_component_info_t, support_version, 384);
FIELD(PAPI_component_info_t, kernel_version, 448);
FIELD(PAPI_component_info_t, disabled_reason, 512);
FIELD(PAPI_component_info_t, disabled, 1536);
FIELD(PAPI_component_info_t, partially_disabled_reason, 1540);
FIELD(PAPI_component_info_t, partially_disabled, 2564);
FIELD(PAPI_component_info_t, initialized, 2568);
FIELD(PAPI_component_info_t, CmpIdx, 2572);
FIELD(PAPI_component_info_t, num_cntrs, 2576);
FIELD(PAPI_component_info_t, num_mpx_cntrs, 2580);
FIELD(PAPI_component_info_t, num_preset_events, 2584);
FIELD(PAPI_component_info_t, num_native_events, 2588);
FIELD(PAPI_component_info_t, default_domain, 2592);
FIELD(PAPI_component_info_t, available_domains, 2596);
FIELD(PAPI_component_info_t, default_granularity, 2600);
FIELD(PAPI_component_info_t, available_granularities, 2604);
FIELD(PAPI_component_info_t, hardware_intr_sig, 2608);
FIELD(PAPI_component_info_t, component_type, 2612);
FIELD(PAPI_component_info_t, pmu_names, 2616);
FIELD(PAPI_component_info_t, reserved, 3256);

SIZE(PAPI_all_thr_spec_t, 24);
FIELD(PAPI_all_thr_spec_t, id, 8);
FIELD(PAPI_all_thr_spec_t, data, 16);

SIZE(PAPI_sprofil_t, 32);
FIELD(PAPI_sprofil_t, pr_size, 8);
FIELD(PAPI_sprofil_t, pr_off, 16);
FIELD(PAPI_sprofil_t, pr_scale, 24);

SIZE(PAPI_address_map_t, 1072);
FIELD(PAPI_address_map_t, text_start, 1024);
FIELD(PAPI_address_map_t, text_end, 1032);
FIELD(PAPI_address_map_t, data_start, 1040);
FIELD(PAPI_address_map_t, data_end, 1048);
FIELD(PAPI_address_map_t, bss_start, 1056);
FIELD(PAPI_address_map_t, bss_end, 1064);

SIZE(PAPI_exe_info_t, 2096);
FIELD(PAPI_exe_info_t, address_info, 1024);

SIZE(PAPI_shlib_info_t, 16);
FIELD(PAPI_shlib_info_t, count, 8);

SIZE(PAPI_dmem_info_t, 96);
FIELD(PAPI_dmem_info_t, size, 8);
FIELD(PAPI_dmem_info_t, resident, 16);
FIELD(PAPI_dmem_info_t, high_water_mark, 24);
FIELD(PAPI_dmem_info_t, shared, 32);
FIELD(PAPI_dmem_info_t, text, 40);
FIELD(PAPI_dmem_info_t, library, 48);
FIELD(PAPI_dmem_info_t, heap, 56);
FIELD(PAPI_dmem_info_t, locked, 64);
FIELD(PAPI_dmem_info_t, stack, 72);
FIELD(PAPI_dmem_info_t, pagesize, 80);
FIELD(PAPI_dmem_info_t, pte, 88);

SIZE(PAPI_mh_tlb_info_t, 16);
FIELD(PAPI_mh_tlb_info_t, num_entries, 4);
FIELD(PAPI_mh_tlb_info_t, page_size, 8);
FIELD(PAPI_mh_tlb_info_t, associativity, 12);

SIZE(PAPI_mh_cache_info_t, 20);
FIELD(PAPI_mh_cache_info_t, size, 4);
FIELD(PAPI_mh_cache_info_t, line_size, 8);
FIELD(PAPI_mh_cache_info_t, num_lines, 12);
FIELD(PAPI_mh_cache_info_t, associativity, 16);

SIZE(PAPI_mh_level_t, 216);
FIELD(PAPI_mh_level_t, cache, 96);

SIZE(PAPI_mh_info_t, 868);
FIELD(PAPI_mh_info_t, level, 4);

SIZE(PAPI_hw_info_t, 1480);
FIELD(PAPI_hw_info_t, threads, 4);
FIELD(PAPI_hw_info_t, cores, 8);
FIELD(PAPI_hw_info_t, sockets, 12);
FIELD(PAPI_hw_info_t, nnodes, 16);
FIELD(PAPI_hw_info_t, totalcpus, 20);
FIELD(PAPI_hw_info_t, vendor, 24);
FIELD(PAPI_hw_info_t, vendor_string, 28);
FIELD(PAPI_hw_info_t, model, 156);
FIELD(PAPI_hw_info_t, model_string, 160);
FIELD(PAPI_hw_info_t, revision, 288);
FIELD(PAPI_hw_info_t, cpuid_family, 292);
FIELD(PAPI_hw_info_t, cpuid_model, 296);
FIELD(PAPI_hw_info_t, cpuid_stepping, 300);
FIELD(PAPI_hw_info_t, cpu_max_mhz, 304);
FIELD(PAPI_hw_info_t, cpu_min_mhz, 308);
FIELD(PAPI_hw_info_t, mem_hierarchy, 312);
FIELD(PAPI_hw_info_t, virtualized, 1180);
FIELD(PAPI_hw_info_t, virtual_vendor_string, 1184);
FIELD(PAPI_hw_info_t, virtual_vendor_version, 1312);
FIELD(PAPI_hw_info_t, mhz, 1440);
FIELD(PAPI_hw_info_t, clock_mhz, 1444);
FIELD(PAPI_hw_info_t, reserved, 1448);

SIZE(PAPI_debug_option_t, 16);
FIELD(PAPI_debug_option_t, handler, 8);

SIZE(PAPI_domain_option_t, 12);
FIELD(PAPI_domain_option_t, eventset, 4);
FIELD(PAPI_domain_option_t, domain, 8);

SIZE(PAPI_granularity_option_t, 12);
FIELD(PAPI_granularity_option_t, eventset, 4);
FIELD(PAPI_granularity_option_t, granularity, 8);

SIZE(PAPI_inherit_option_t, 8);
FIELD(PAPI_inherit_option_t, inherit, 4);

SIZE(PAPI_attach_option_t, 16);
FIELD(PAPI_attach_option_t, tid, 8);

SIZE(PAPI_cpu_option_t, 8);
FIELD(PAPI_cpu_option_t, cpu_num, 4);

SIZE(PAPI_multiplex_option_t, 12);
FIELD(PAPI_multiplex_option_t, ns, 4);
FIELD(PAPI_multiplex_option_t, flags, 8);

SIZE(PAPI_itimer_option_t, 16);
FIELD(PAPI_itimer_option_t, itimer_sig, 4);
FIELD(PAPI_itimer_option_t, ns, 8);
FIELD(PAPI_itimer_option_t, flags, 12);

SIZE(PAPI_mpx_info_t, 12);
FIELD(PAPI_mpx_info_t, timer_num, 4);
FIELD(PAPI_mpx_info_t, timer_us, 8);

SIZE(PAPI_preload_info_t, 258);
FIELD(PAPI_preload_info_t, lib_preload_sep, 128);
FIELD(PAPI_preload_info_t, lib_dir_env, 129);
FIELD(PAPI_preload_info_t, lib_dir_sep, 257);

SIZE(PAPI_addr_range_option_t, 32);
FIELD(PAPI_addr_range_option_t, start, 8);
FIELD(PAPI_addr_range_option_t, end, 16);
FIELD(PAPI_addr_range_option_t, start_off, 24);
FIELD(PAPI_addr_range_option_t, end_off, 28);

SIZE(PAPI_option_t, 264);

#endif
