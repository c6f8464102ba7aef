// Software-defined events for C++11 and later. sde_lib.h describes each operation.
#ifndef PAPI_SDE_LIB_HPP
#define PAPI_SDE_LIB_HPP

#include "sde_lib.h"

#include <exception>
#include <type_traits>

namespace papi_sde
{

class PapiSde
{
  public:
    // The constructors of these three throw std::exception if libsde refuses. Destroying one
    // leaves its event registered.
    class CreatedCounter
    {
      public:
        CreatedCounter(papi_handle_t library, const char *name, int mode)
        {
            require(papi_sde_create_counter(library, name, mode, &handle));
        }

        template <typename T> int increment(const T &amount)
        {
            return papi_sde_inc_counter(handle, static_cast<long long>(amount));
        }

        int reset()
        {
            return papi_sde_reset_counter(handle);
        }

      private:
        void *handle = nullptr;
    };

    class Recorder
    {
      public:
        Recorder(papi_handle_t library, const char *name, size_t value_size,
                 int (*compare)(const void *, const void *))
        {
            require(papi_sde_create_recorder(library, name, value_size, compare, &handle));
        }

        template <typename T> int record(const T &value)
        {
            return papi_sde_record(handle, sizeof value, &value);
        }

        int reset()
        {
            return papi_sde_reset_recorder(handle);
        }

      private:
        void *handle = nullptr;
    };

    class CountingSet
    {
      public:
        CountingSet(papi_handle_t library, const char *name)
        {
            require(papi_sde_create_counting_set(library, name, &handle));
        }

        template <typename T> int insert(size_t key_size, const T &element, uint32_t type_id)
        {
            return papi_sde_counting_set_insert(handle, sizeof element, key_size, &element,
                                                type_id);
        }

        template <typename T> int insert(const T &element, uint32_t type_id)
        {
            return insert(sizeof element, element, type_id);
        }

        template <typename T> int remove(size_t key_size, const T &element, uint32_t type_id)
        {
            return papi_sde_counting_set_remove(handle, key_size, &element, type_id);
        }

      private:
        void *handle = nullptr;
    };

    PapiSde(const char *library_name) : library(papi_sde_init(library_name)) {}

    // SDE_EINVAL unless T is a double, a float, or an integer as wide as int or long long.
    template <typename T> int register_counter(const char *name, int mode, T &variable)
    {
        return papi_sde_register_counter(library, name, mode, type_code<T>(), &variable);
    }

    // SDE_EINVAL unless T is long long.
    template <typename T, typename Argument>
    int register_counter_cb(const char *name, int mode, T (*callback)(Argument *),
                            Argument &argument)
    {
        // By way of void (*)(), which compilers accept as any function's type.
        const auto untyped =
            reinterpret_cast<papi_sde_fptr_t>(reinterpret_cast<void (*)()>(callback));
        const int type = std::is_same<T, long long>::value ? PAPI_SDE_long_long : no_type;

        return papi_sde_register_counter_cb(library, name, mode, type, untyped, &argument);
    }

    int unregister_counter(const char *name)
    {
        return papi_sde_unregister_counter(library, name);
    }

    int describe_counter(const char *name, const char *description)
    {
        return papi_sde_describe_counter(library, name, description);
    }

    int add_counter_to_group(const char *name, const char *group_name, uint32_t operation)
    {
        return papi_sde_add_counter_to_group(library, name, group_name, operation);
    }

    // Each gives an object for the caller to delete, or nullptr.
    CreatedCounter *create_counter(const char *name, int mode)
    {
        return create<CreatedCounter>(name, mode);
    }

    Recorder *create_recorder(const char *name, size_t value_size,
                              int (*compare)(const void *, const void *))
    {
        return create<Recorder>(name, value_size, compare);
    }

    CountingSet *create_counting_set(const char *name)
    {
        return create<CountingSet>(name);
    }

  private:
    static constexpr int no_type = -1;

    template <typename T> static constexpr int type_code()
    {
        return std::is_same<T, double>::value   ? PAPI_SDE_double
               : std::is_same<T, float>::value  ? PAPI_SDE_float
               : !std::is_integral<T>::value    ? no_type
               : sizeof(T) == sizeof(long long) ? PAPI_SDE_long_long
               : sizeof(T) == sizeof(int)       ? PAPI_SDE_int
                                                : no_type;
    }

    static void require(int result)
    {
        if (result != SDE_OK)
            throw std::exception();
    }

    template <typename Event, typename... Arguments> Event *create(Arguments... arguments)
    {
        try {
            return new Event(library, arguments...);
        } catch (const std::exception &) {
            return nullptr;
        }
    }

    papi_handle_t library;
};

template <typename T>
PapiSde::CreatedCounter &operator+=(PapiSde::CreatedCounter &counter, const T amount)
{
    counter.increment(amount);
    return counter;
}

inline PapiSde::CreatedCounter &operator++(PapiSde::CreatedCounter &counter)
{
    return counter += 1;
}

inline PapiSde::CreatedCounter &operator--(PapiSde::CreatedCounter &counter)
{
    return counter += -1;
}

} // namespace papi_sde

#endif
