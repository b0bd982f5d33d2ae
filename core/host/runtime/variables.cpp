#include "host/runtime/variables.h"

#include "platform/format.h"

#include <algorithm>

namespace kp::host {

namespace {

/// A reference of old CUDA has its settings in the host's copy, and a constant has its value there too.
bool mayHostUse(const Variable& variable) {
    const Type& type = variable.type;
    return type.isConst || type.element().isConst || type.name.starts_with("texture<") ||
           type.name.starts_with("surface<");
}

Finding usedOnHost(const Variable& variable, bool isWrite, int line) {
    return {.kind = FindingKind::InvalidPointer,
            .message = formatted(
                "the host {} {}, which is a {} variable: it gets a copy of its own that no kernel sees",
                isWrite ? "writes" : "reads", variable.name, variable.isConstant ? "__constant__" : "__device__"),
            .hint = formatted("use {}{}", isWrite ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol",
                              variable.isConstant ? "" : ", or declare it __managed__"),
            .line = line,
            .buffer = variable.name};
}

} // namespace

Block* Variables::blockOf(const Registration& registration) {
    const std::vector<Variable>& described = m_context.program.variables;
    const auto variable = std::ranges::find(described, registration.symbol, &Variable::symbol);
    const Address onDevice = m_context.device.variableAddress(registration.symbol);
    if (variable == described.end() || !onDevice)
        return nullptr;
    if (Block* known = m_allocations.find(onDevice); known && known->onDevice == onDevice)
        return known;
    const auto bytes = static_cast<std::int64_t>(variable->type.size);
    return &m_allocations.addVariable(*variable, onDevice, bytes > 0 ? bytes : registration.bytes);
}

Block* Variables::at(Address address) {
    if (const auto registered = m_registered.find(address); registered != m_registered.end())
        return blockOf(registered->second);
    Block* managed = m_allocations.find(address);
    return managed && managed->kind == Block::Kind::Variable && managed->onHost == address ? managed : nullptr;
}

bool Variables::refusesHostAccess(Address address, bool isWrite) {
    const auto after = m_registered.upper_bound(address);
    if (after == m_registered.begin())
        return false;
    const auto& [copy, registration] = *std::prev(after);
    const std::vector<Variable>& described = m_context.program.variables;
    const auto variable = std::ranges::find(described, registration.symbol, &Variable::symbol);
    if (std::cmp_greater_equal(address - copy, registration.bytes) || variable == described.end() ||
        mayHostUse(*variable))
        return false;
    m_context.add(usedOnHost(*variable, isWrite, m_context.call.line));
    m_order.watchAlways(copy, 0);
    return true;
}

Block& Variables::require(Address address) {
    Block* block = at(address);
    // Before CUDA 5 a symbol could be named by a string.
    if (!block && m_context.host.arrayAt(address).storage == kpad::Storage::Global) {
        if (const Variable* named = findNamed(m_context.program.variables, m_context.host.textAt(address)))
            block = blockOf({named->symbol, 0});
    }
    if (!block)
        m_context.fail(InvalidSymbol, "it is given no __device__ or __constant__ variable",
                       "pass the variable itself, without &");
    return *block;
}

Address Variables::addManaged(const Registration& registration) {
    Block* block = blockOf(registration);
    const Address onHost = m_allocations.twins().reserve(block ? block->bytes : registration.bytes);
    if (block && onHost && !block->onHost) {
        std::vector<std::byte> initial(block->bytes);
        m_context.device.read(block->onDevice, initial);
        m_context.host.write(onHost, std::span<const std::byte>(initial));
        m_allocations.shareVariable(*block, onHost);
    }
    return onHost;
}

void Variables::addCalls(Calls& calls) {
    calls.add("addVariable", [this](Address copy, Address symbol, std::uint32_t bytes) {
        const Registration& added = m_registered[copy] = {m_context.host.textAt(symbol), bytes};
        const std::vector<Variable>& described = m_context.program.variables;
        const auto variable = std::ranges::find(described, added.symbol, &Variable::symbol);
        if (m_context.checks && variable != described.end() && !mayHostUse(*variable))
            m_order.watchAlways(copy, bytes);
    });
    calls.add("addManagedVariable", [this](Address symbol, std::uint32_t bytes) {
        return addManaged({m_context.host.textAt(symbol), bytes});
    });
    calls.add("symbolAddress", [this](Address symbol) { return require(symbol).start(); });
    calls.add("symbolBytes", [this](Address symbol) { return require(symbol).bytes; });
}

} // namespace kp::host
