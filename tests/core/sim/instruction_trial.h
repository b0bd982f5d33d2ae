#pragma once

#include "device/device.h"
#include "sim/instructions/table.h"

namespace kp {

/// A program with a kernel for each row of the instruction table, which applies each spelling of the row to every
/// pair of edge cases and to seeded random operands.
class InstructionTrial {
public:
    struct RowTrial {
        const sim::Row* row = nullptr;
        std::vector<std::string> spellings;
        std::size_t firstSpelling = 0; ///< Counting those of all rows.
        bool isApproximate = false;
        std::vector<std::vector<std::uint64_t>> operands; ///< By position, then by case.
    };

    /// Of the chosen rows, or of all.
    explicit InstructionTrial(const std::function<bool(const sim::Row&)>& isChosen = {});

    const Program& program() const { return m_program; }
    const std::vector<RowTrial>& rows() const { return m_rows; }

    /// The results by spelling, then by case.
    std::vector<std::vector<std::uint64_t>> run(Device& device) const;

    /// Bit for bit, or for an approximate instruction within the PTX manual's bound.
    static bool agree(const RowTrial& row, std::size_t spelling, std::size_t lane, std::uint64_t a, std::uint64_t b);
    static std::string operandsText(const RowTrial& row, std::size_t lane);

private:
    std::vector<RowTrial> m_rows;
    Program m_program;
};

} // namespace kp
