// Tells the worker of whatever ends the program, while its memory can still be asked about.
#include "channel.h"
#include "functions.h"
#include "requests.h"
#include "watch.h"

#include <csignal>
#include <cstdio>
#include <cxxabi.h>
#include <exception>
#include <fcntl.h>
#include <initializer_list>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <typeinfo>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

namespace kpad {

namespace {

/// A fault may lie in a library without frame pointers, so this takes the slow way.
Origin unwound() {
    Origin origin;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* data) {
            auto& found = *(Origin*)data;
            int isInterrupted = 0;
            const Word address = _Unwind_GetIPInfo(context, &isInterrupted);
            found.frames[found.count++] = address + isInterrupted;
            return found.count < mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &origin);
    return origin;
}

struct Access {
    Word address = 0;
    bool isWrite = false;
    Word bytes = 0;
    const void* registers = nullptr;
};

void tell(Fault fault, const char* text = "", const Access& access = {}) {
    callFrom(unwound(), "", "fault", fault, text, access.address, access.isWrite, access.bytes, access.registers);
}

[[noreturn]] void endWith(Fault fault, const char* text = "", const Access& access = {}) {
    tell(fault, text, access);
    _exit(1);
}

void onBadAddress(int, siginfo_t* info, void* context) {
    const auto address = (Word)info->si_addr;
    if (admitWriteToCopy(address))
        return;
    if (address - arenaStart < arenaBytes && callFrom({}, "", "touch", address).value)
        return;
    const mcontext_t& machine = ((const ucontext_t*)context)->uc_mcontext;
#ifdef __x86_64__
    const Word stack = machine.gregs[REG_RSP];
    // Only where the processor does not name the address are the registers of use.
    const void* registers = info->si_code == SI_KERNEL ? machine.gregs : nullptr;
    const Access access{address, (machine.gregs[REG_ERR] & 2) != 0, 0, registers};
#else
    const Word stack = machine.sp;
    const Access access{address};
#endif
    // A push faults just below the stack's pointer. A large array has moved that far beyond the stack's end.
    const bool overflowsStack = stack - address <= 256 || !isMapped(stack);
    endWith(overflowsStack ? Fault::StackOverflow : Fault::BadAddress, "", access);
}

void onSignal(int number, siginfo_t*, void*) {
    if (number != SIGUSR2)
        endWith(number == SIGFPE ? Fault::Division : number == SIGABRT ? Fault::Abort : Fault::BadInstruction);
    if (!isCalling())
        tell(Fault::Interrupted);
}

void onSanitizerReport(const char*) {
    Access access{(Word)__asan_get_report_address(), __asan_get_report_access_type() != 0,
                  __asan_get_report_access_size()};
    if (access.bytes > 0 && isMapped(access.address)) {
        if (admitReported(access.address, access.bytes, access.isWrite, unwound))
            return;
        if (const Word forbidden = firstForbidden(access.address, access.bytes))
            access.address = forbidden;
    }
    endWith(Fault::BadAccess, __asan_get_report_description(), access);
}

void onTerminate() {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (!type)
        endWith(Fault::Abort);
    const Origin origin = unwound();
    const char* words = "";
    try {
        throw;
    } catch (const std::exception& error) {
        words = error.what();
    } catch (const char* text) {
        words = text;
    } catch (...) {
    }
    const char* name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    char text[1024];
    std::snprintf(text, sizeof text, "%s%s%s", name ? name : type->name(), *words ? ": " : "", words);
    callFrom(origin, "", "fault", Fault::Exception, text);
    _exit(1);
}

__attribute__((constructor(102))) void catchFaults() {
    constexpr std::size_t stackBytes = 1 << 20;
    const stack_t stack{mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0,
                        stackBytes};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    // A handler's own requests can touch managed memory.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGUSR2}) {
        action.sa_sigaction = number == SIGSEGV || number == SIGBUS ? onBadAddress : onSignal;
        sigaction(number, &action, nullptr);
    }
    __sanitizer_set_report_fd((void*)(long)open("/dev/null", O_WRONLY));
    __asan_set_error_report_callback(onSanitizerReport);
    std::set_terminate(onTerminate);
}

} // namespace

} // namespace kpad

extern "C" void __assert_fail(const char* condition, const char*, unsigned, const char*) noexcept {
    kpad::endWith(kpad::Fault::Assertion, condition);
}

extern "C" void kernelpadUsesUnset(const char* name) { kpad::call("", "usesUnset", name); }

/// What -fsanitize=bounds tells of a subscript in the source.
struct KernelpadSubscript {
    struct Type {
        std::uint16_t kind;
        std::uint16_t isSigned : 1, log2OfBits : 15;
        char name[1];
    };

    const char* file;
    std::uint32_t line, column;
    const Type *array, *index;
};

/// An index beyond the declared extent of an array, which may well lead into another one. Each place is told of once.
extern "C" void __ubsan_handle_out_of_bounds(KernelpadSubscript* subscript, kpad::Word index) {
    const int spareBits = subscript->index->log2OfBits < 6 ? 64 - (1 << subscript->index->log2OfBits) : 0;
    const kpad::Word value = subscript->index->isSigned ? std::int64_t(index << spareBits) >> spareBits : index;
    if (const char* file = __atomic_exchange_n(&subscript->file, nullptr, __ATOMIC_RELAXED); file && kpad::isWatching)
        kpad::call("", "passesExtent", file, &subscript->array->name, value);
}
