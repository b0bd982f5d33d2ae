// PTX ISA, atom and red.
#include "sim/access.h"
#include "sim/instructions/arithmetic.h"
#include "sim/instructions/control.h"

#include <atomic>
#include <cstring>

namespace kp::sim {

namespace {

template <class T> using BitsOf = std::conditional_t<sizeof(T) == 2, U16, Stored<T>>;

/// `Update` gives the new contents from the old ones and the operands. Lanes take their turns in order.
template <class T, T (*Update)(T, T, T), T (*UpdateShared)(T, T, T) = Update>
const Op* atomically(const Op* op, Registers registers, Warp& warp) {
    using Bits = BitsOf<T>;
    LanePlaces places;
    locate(op, warp, addressesOf(op, warp), places);
    const Stored<T>* first = lanesAt<Stored<T>>(registers, op->b);
    const Stored<T>* second = lanesAt<Stored<T>>(registers, op->c);
    std::array<Bits, warpSize> seen{};
    for (Mask left = warp.mask & warp.live; left;) {
        // Neighbours often aim at one counter, and then need only one exchange between them.
        const int leader = std::countr_zero(left);
        std::byte* host = places[leader].contiguous();
        Mask run = laneBit(leader);
        for (const int lane : Lanes(host ? left & ~run : 0)) {
            if (places[lane].contiguous() != host)
                break;
            run |= laneBit(lane);
        }
        left &= ~run;
        const bool isPrivate = !host || reinterpret_cast<std::uintptr_t>(host) - warp.sharedMemory < warp.sharedBytes;
        const auto afterRun = [&](Bits bits) {
            for (const int lane : Lanes(run)) {
                const auto old = fromStored<T>(seen[lane] = bits);
                bits = static_cast<Bits>(toStored(
                    (isPrivate ? UpdateShared : Update)(old, fromStored<T>(first[lane]), fromStored<T>(second[lane]))));
            }
            return bits;
        };
        Bits bits = 0;
        if (isPrivate && host) { // No other core can see these…
            std::memcpy(&bits, host, sizeof bits);
            bits = afterRun(bits);
            std::memcpy(host, &bits, sizeof bits);
            continue;
        }
        if (isPrivate) { // …or local memory.
            places[leader].read(&bits, sizeof bits);
            bits = afterRun(bits);
            places[leader].write(&bits, sizeof bits);
            continue;
        }
        const std::atomic_ref<Bits> cell(*reinterpret_cast<Bits*>(host));
        bits = cell.load();
        for (Bits next = afterRun(bits); next != bits && !cell.compare_exchange_weak(bits, next);)
            next = afterRun(bits);
    }
    for (const int lane : Lanes(warp.mask & warp.live))
        lanesAt<Stored<T>>(registers, op->result)[lane] = seen[lane];
    return warp.proceed(op);
}

template <class T, T (*Function)(T, T)> T ofTwo(T old, T value, T) { return Function(old, value); }
template <class T> T exchanged(T, T value, T) { return value; }
template <class T> T swappedIfEqual(T old, T expected, T value) { return old == expected ? value : old; }
U32 incremented(U32 old, U32 limit, U32) { return old >= limit ? 0 : old + 1; }
U32 decremented(U32 old, U32 limit, U32) { return old == 0 || old > limit ? limit : old - 1; }

/// An mbarrier holds its phase in the top bit. Below it lie, in 20 bits each, the bytes of copies that it awaits, the
/// arrivals that it expects in each phase, and those that it still awaits. `changes` is added to the first two.
U64 arrived(U64 old, U64 count, U64 changes) {
    constexpr U64 field = (1 << 20) - 1;
    const U64 bytes = ((old >> 40) + (changes >> 32)) & field;
    const U64 expected = ((old >> 20) + changes) & field;
    const U64 awaited = (old - count) & field;
    const bool isComplete = awaited == 0 && bytes == 0;
    return (old >> 63 ^ isComplete) << 63 | bytes << 40 | expected << 20 | (isComplete ? expected : awaited);
}

float floatAdded(float old, float value, float) { return canonical(flushed(flushed(old) + flushed(value))); }
/// Only the unit that does atomics in global memory flushes subnormals.
float floatAddedInShared(float old, float value, float) { return canonical(old + value); }
double doubleAdded(double old, double value, double) { return old + value; }

template <class T> T smallAdded(T old, T value, Mode) {
    return static_cast<T>(FormatOf<T>::narrow(double{widened(old)} + widened(value)));
}
template <class T> T singleAdded(T old, T value, T) { return smallAdded(old, value, {}); }
template <class Pair, class T> Pair pairAdded(Pair old, Pair value, Pair) {
    return pairwise<Pair>(smallAdded<T>, {}, old, value);
}

template <class T> Handler findForInteger(std::string_view name) {
    using Bits = Unsigned<T>;
    const std::pair<std::string_view, Handler> handlers[] = {
        {"add", atomically<Bits, ofTwo<Bits, sum<Bits>>>},  {"min", atomically<T, ofTwo<T, lesser<T>>>},
        {"max", atomically<T, ofTwo<T, greater<T>>>},       {"and", atomically<Bits, ofTwo<Bits, bitAnd<Bits>>>},
        {"or", atomically<Bits, ofTwo<Bits, bitOr<Bits>>>}, {"xor", atomically<Bits, ofTwo<Bits, bitXor<Bits>>>},
        {"exch", atomically<Bits, exchanged<Bits>>},        {"cas", atomically<Bits, swappedIfEqual<Bits>>}};
    for (const auto& [known, handler] : handlers) {
        if (known == name)
            return handler;
    }
    return nullptr;
}

} // namespace

Handler findAtomic(std::string_view name, std::string_view type) {
    const std::tuple<std::string_view, std::string_view, Handler> others[] = {
        {"mbarrier", "b64", atomically<U64, arrived>},
        {"inc", "u32", atomically<U32, incremented>},
        {"dec", "u32", atomically<U32, decremented>},
        {"cas", "b16", atomically<U16, swappedIfEqual<U16>>},
        {"add", "f32", atomically<float, floatAdded, floatAddedInShared>},
        {"add", "f64", atomically<double, doubleAdded>},
        {"add", "f16", atomically<F16, singleAdded<F16>>},
        {"add", "bf16", atomically<BF16, singleAdded<BF16>>},
        {"add", "f16x2", atomically<F16x2, pairAdded<F16x2, F16>>},
        {"add", "bf16x2", atomically<BF16x2, pairAdded<BF16x2, BF16>>}};
    for (const auto& [knownName, knownType, handler] : others) {
        if (knownName == name && knownType == type)
            return handler;
    }
    if (type == "s32" || type == "s64")
        return type == "s32" ? findForInteger<S32>(name) : findForInteger<S64>(name);
    if (type == "u32" || type == "b32")
        return findForInteger<U32>(name);
    return type == "u64" || type == "b64" ? findForInteger<U64>(name) : nullptr;
}

} // namespace kp::sim
