/* The components, in the order of their indices. Each NAME defines `NAME_component` and lives in
 * the folder NAME, which the build finds by this list. */
COMPONENT(perf_event)
COMPONENT(perf_event_uncore)
COMPONENT(rapl)
COMPONENT(powercap)
COMPONENT(coretemp)
COMPONENT(io)
COMPONENT(net)
COMPONENT(infiniband)
COMPONENT(stealtime)
COMPONENT(nvml)
COMPONENT(sysdetect)
COMPONENT(sim)
