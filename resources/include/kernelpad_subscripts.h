// For core/compile/probes.h. Only the code of the device gets these; elsewhere they leave no trace.
#pragma once

// The simulator checks __restrict__ at a call, so the debug code must keep the call.
#ifdef __CUDACC_DEBUG__
#define __kpad_forceinline __inline__
#else
#define __kpad_forceinline __forceinline__
#endif

// A macro that quotes its argument gets marks only in the code that the simulator takes them out of again.
#if defined(__CUDA_ARCH__) && defined(__CUDACC_DEBUG__)
#define __kpad_either(marked, plain) marked
#else
#define __kpad_either(marked, plain) plain
#endif

#ifdef __CUDA_ARCH__

// A constant index that is out of range must not be folded away, so it leads to a function that is not constexpr.
template <class Index> __host__ __device__ Index __kpad_outside(Index index) { return index; }

// The simulator knows these functions by their names, and puts its check in their place.
template <unsigned long long Count, int Use> struct __kpad_bounds {
#define KERNELPAD_BOUNDS_FOR(Index)                                                                                    \
    __host__ __device__ static constexpr Index of(Index index, const char*) {                                          \
        return (unsigned long long)index < Count ? index : __kpad_outside(index);                                      \
    }
    KERNELPAD_BOUNDS_FOR(int)
    KERNELPAD_BOUNDS_FOR(unsigned)
    KERNELPAD_BOUNDS_FOR(long)
    KERNELPAD_BOUNDS_FOR(unsigned long)
    KERNELPAD_BOUNDS_FOR(long long)
    KERNELPAD_BOUNDS_FOR(unsigned long long)
#undef KERNELPAD_BOUNDS_FOR
};

struct __kpad_no_bounds {
    template <class Index> __host__ __device__ static constexpr Index of(Index index, const char*) { return index; }
};

template <bool IsChecked, unsigned long long Count, int Use> struct __kpad_bounds_if : __kpad_no_bounds {};
template <unsigned long long Count, int Use> struct __kpad_bounds_if<true, Count, Use> : __kpad_bounds<Count, Use> {};

// `Use` is a SubscriptUse. Pointers and classes have no bounds.
template <class Array, int Use, bool IsLast> struct __kpad_bounds_of : __kpad_no_bounds {};
// An array of one element in a struct often stands for a longer one.
template <class T, decltype(sizeof 0) Count, int Use, bool IsLast>
struct __kpad_bounds_of<T (&)[Count], Use, IsLast> : __kpad_bounds_if<(Count > 1 || Use != 2), Count, Use> {};
// A row that is not subscripted in turn is only an address, and may be that of the end.
template <class T, decltype(sizeof 0) Count, decltype(sizeof 0) Columns, int Use>
struct __kpad_bounds_of<T (&)[Count][Columns], Use, true> : __kpad_no_bounds {};

template <class T> __host__ __device__ constexpr T& __kpad_same(T& array) { return array; }

#define __kpad_index(use, isLast, array, index) (__kpad_bounds_of<decltype(array), use, isLast>::of(index, #array))
#define __kpad_whole(array) __kpad_same(array)

#else
#define __kpad_index(use, isLast, array, index) index
#define __kpad_whole(array) array
#endif
