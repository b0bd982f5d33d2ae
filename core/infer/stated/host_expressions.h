#pragma once

#include "infer/stated/host_state.h"

namespace kp::infer {

/// Evaluates the expressions of host code, with formulas of a set-up in place of numbers.
class HostExpressions {
public:
    /// Runs a function that the paste defines. It gives nothing for any other.
    using OwnFunctions = std::function<std::optional<StatedValue>(const HostCall&)>;

    HostExpressions(HostState& host, OwnFunctions callOwn) : m_host(host), m_callOwn(std::move(callOwn)) {}

    StatedValue evaluate(const Node& node);

private:
    StatedValue literal(const Node& node) const;
    StatedValue unary(const Node& node);
    StatedValue binary(const std::string& mark, const StatedValue& left, const StatedValue& right);
    StatedValue element(const Node& node);
    StatedValue member(const Node& node);
    StatedValue tupleOf(std::span<const Node> nodes);
    StatedValue assign(const Node& node);
    void store(const Node& target, const StatedValue& value);
    HostCall callAt(const Node& node);
    StatedValue follow(const HostCall& call);
    StatedValue followUnknown(const HostCall& call);
    void launchWithChevrons(const Node& node);

    HostState& m_host;
    OwnFunctions m_callOwn;
};

} // namespace kp::infer
