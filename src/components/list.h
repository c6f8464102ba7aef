/* The components, in the order of their indices. Each NAME defines `NAME_component` and lives in
 * the folder NAME, which the build finds by this list. */
COMPONENT(perf_event)
COMPONENT(sysdetect)
