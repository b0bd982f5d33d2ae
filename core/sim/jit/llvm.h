#pragma once

#include "sim/tuning.h"

#include <memory>
#include <string>

namespace kp::sim::jit {

/// LLVM's shared library, which turns the text of its intermediate language into machine code for this processor. It is
/// opened at run time, through its C API, so that kpad stays small and also works where there is none.
class Llvm {
public:
    /// Opens it on the first call, which takes some 10 ms. Null where there is none of a version that will do.
    static const Llvm* instance();
    static bool isOpen();

    /// The address of the function that `text` calls @run. The code lives as long as the pointer does. Safe from any
    /// thread. Throws std::logic_error where LLVM refuses the text.
    std::shared_ptr<void> compile(const std::string& text) const;

    /// What each function of the text must have after its parameters, for the best instructions up to `limit`.
    std::string attributesFor(InstructionSet limit) const;

    const std::string& path() const { return m_path; }

private:
    struct Api;
    explicit Llvm(const std::string& name);

    std::shared_ptr<const Api> m_api;
    std::string m_path;
    std::string m_processor;
    std::string m_features;
};

/// The oldest is the first with the `ptr` type that the text uses.
constexpr int oldestLlvm = 15;
constexpr int newestLlvm = 22;

} // namespace kp::sim::jit
