#pragma once

#include "host/runtime/allocations.h"

namespace kp::host {

/// A program's __device__, __constant__ and __managed__ variables. The host names each by a copy of its own.
class Variables {
public:
    Variables(Context& context, Allocations& allocations, Order& order)
        : m_context(context), m_allocations(allocations), m_order(order) {}

    void addCalls(Calls& calls);

    /// By the address of the host's copy. Null where there is none.
    Block* at(Address address);
    /// Reports an access of the host's code to its copy of one. False where the address lies in none.
    bool refusesHostAccess(Address address, bool isWrite);

private:
    struct Registration {
        std::string symbol;
        std::int64_t bytes;
    };

    /// A variable becomes a block when the host first names it.
    Block* blockOf(const Registration& registration);
    Block& require(Address address);
    Address addManaged(const Registration& registration);

    Context& m_context;
    Allocations& m_allocations;
    Order& m_order;
    std::map<Address, Registration> m_registered;
};

} // namespace kp::host
