// A library that offers its events through the C++ face.
#include <sde_lib.hpp>

#include <memory>

namespace
{

int steps;
double residual;
std::unique_ptr<papi_sde::PapiSde::CreatedCounter> restarts;
std::unique_ptr<papi_sde::PapiSde::Recorder> sizes;
std::unique_ptr<papi_sde::PapiSde::CountingSet> blocks;

long long twice(int *value)
{
    return 2LL * *value;
}

} // namespace

// Returns the number of calls that gave the wrong result.
extern "C" int cxx_library_init()
{
    papi_sde::PapiSde sde("Cxx");
    short too_narrow = 0;

    restarts.reset(sde.create_counter("restarts", PAPI_SDE_DELTA));
    sizes.reset(sde.create_recorder("sizes", sizeof(int), papi_sde_compare_int));
    blocks.reset(sde.create_counting_set("blocks"));
    return (sde.register_counter("steps", PAPI_SDE_DELTA, steps) != SDE_OK) +
           (sde.register_counter("residual", PAPI_SDE_INSTANT, residual) != SDE_OK) +
           (sde.register_counter_cb("half steps", PAPI_SDE_DELTA, twice, steps) != SDE_OK) +
           (sde.add_counter_to_group("steps", "all", PAPI_SDE_SUM) != SDE_OK) +
           (sde.add_counter_to_group("restarts", "all", PAPI_SDE_SUM) != SDE_OK) +
           (sde.register_counter("narrow", PAPI_SDE_DELTA, too_narrow) != SDE_EINVAL) +
           (sde.create_recorder("empty", 0, nullptr) != nullptr);
}

extern "C" void cxx_library_work()
{
    steps += 5;
    residual = 0.125;
    *restarts += 30;
    ++*restarts;
    sizes->record(7);
    sizes->record(9);
    blocks->insert(4096L, 1);
    blocks->insert(4096L, 1);
    blocks->remove(sizeof(long), 4096L, 1);
}
