// For core/compile/program/unset_variables.cpp. A variable that still holds the mark is reported, and goes on as zero.
#pragma once

#if defined __cplusplus && !defined __CUDA_ARCH__

extern "C" void kernelpadUsesUnset(const char* name);
extern "C" void kernelpadMarkUnset(const volatile void* memory, __SIZE_TYPE__ bytes);

/// For arrays, and for what a copy may take to the device. See resources/cudart/watch.h.
#define __kpad_watch(variable) kernelpadMarkUnset(&variable, sizeof variable)

/// For what may be a struct or an array of them, if its declaration has set nothing. `first` is its first element.
#define __kpad_watch_struct(variable, first)                                                                           \
    if (__is_class(__typeof__(first)) && __is_trivially_constructible(__typeof__(first)))                              \
    kernelpadMarkUnset(__builtin_addressof(first), sizeof variable)

/// For `new T`, with no initial value. One with a constructor is left to that.
template <class T> T* __kpad_fresh(T* object) {
    if (__is_trivially_constructible(T))
        kernelpadMarkUnset(object, sizeof *object);
    return object;
}

template <class T> void __kpad_mark(T& variable) { __builtin_memset((void*)&variable, 0xFE, sizeof variable); }

template <class T> __attribute__((always_inline)) inline T& __kpad_used(T& variable, const char* name) {
    if (sizeof variable >= 4 && sizeof variable <= 8 &&
        __builtin_memcmp((const void*)&variable, "\xFE\xFE\xFE\xFE\xFE\xFE\xFE\xFE", sizeof variable) == 0) {
        kernelpadUsesUnset(name);
        __builtin_memset((void*)&variable, 0, sizeof variable);
    }
    return variable;
}

/// For device_variables.cpp and callback_variables.cpp. The compiler no longer knows which variable it is.
#define __kpad_checked(variable) (*__kpad_hidden(__builtin_addressof(variable)))
template <class T> __attribute__((noipa)) T* __kpad_hidden(T* address) { return address; }

#else
#define __kpad_checked(variable) variable
#define __kpad_watch(variable)
#define __kpad_watch_struct(variable, first)
#define __kpad_fresh(...) __VA_ARGS__
#define __kpad_mark(variable)
#define __kpad_used(variable, name) variable
#endif
