#pragma once

#include "ptx/module.h"

#include <span>

// The DWARF 2 that NVRTC writes into PTX with -G. The libraries for DWARF read object files, not PTX text.
namespace kp::ptx {

enum class DwarfTag : unsigned {
    None = 0x00,
    Array = 0x01,
    Class = 0x02,
    Enumeration = 0x04,
    Parameter = 0x05,
    LexicalBlock = 0x0B,
    Member = 0x0D,
    Pointer = 0x0F,
    Reference = 0x10,
    Structure = 0x13,
    Typedef = 0x16,
    Union = 0x17,
    Inheritance = 0x1C,
    Subrange = 0x21,
    Base = 0x24,
    Const = 0x26,
    Subprogram = 0x2E,
    Variable = 0x34,
    Volatile = 0x35,
    Restrict = 0x37,
};

enum class DwarfAttribute : unsigned {
    Location = 0x02,
    Name = 0x03,
    ByteSize = 0x0B,
    BitOffset = 0x0C,
    BitSize = 0x0D,
    LowPc = 0x11,
    HighPc = 0x12,
    ConstantValue = 0x1C,
    UpperBound = 0x2F,
    AbstractOrigin = 0x31,
    AddressClass = 0x33,
    Count = 0x37,
    MemberLocation = 0x38,
    File = 0x3A,
    Line = 0x3B,
    Declaration = 0x3C,
    Encoding = 0x3E,
    Specification = 0x47,
    Type = 0x49,
    LinkageName = 0x2007,
};

struct DwarfValue {
    DwarfAttribute attribute;
    std::int64_t number = 0;
    std::string text; ///< A string, or the label in an address or a block.
    std::vector<std::uint8_t> block;
};

struct DwarfEntry {
    DwarfTag tag{};
    std::vector<DwarfValue> values;
    std::vector<const DwarfEntry*> children;

    const DwarfValue* find(DwarfAttribute attribute) const;
    std::int64_t number(DwarfAttribute attribute, std::int64_t otherwise = 0) const;
    std::string text(DwarfAttribute attribute) const;
};

class Dwarf {
public:
    /// Empty for a module without debug data. Throws InputError where that is damaged.
    explicit Dwarf(const Module& module);
    Dwarf(const Dwarf&) = delete;

    /// By their place in the section.
    const std::map<std::size_t, DwarfEntry>& entries() const { return m_entries; }
    /// The entry that an attribute refers to, or null.
    const DwarfEntry* follow(const DwarfEntry& entry, DwarfAttribute attribute) const;

private:
    std::map<std::size_t, DwarfEntry> m_entries;
};

/// The constant that a location adds with DW_OP_plus_uconst: a member's offset, or a variable's in its depot.
std::size_t offsetIn(const DwarfValue& location);

} // namespace kp::ptx
