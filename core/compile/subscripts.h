#pragma once

#include "model/source_file.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// An index that runs from one row into the next, or from one local array into its neighbour, touches valid memory, and
// in PTX it looks like code that flattens an array on purpose. So for the debug code such subscripts are marked in the
// source, and the compiler fills in their bounds.
namespace kp {

/// What the edited text needs.
constexpr const char* subscriptsHeader = "kernelpad_subscripts.h";

/// The header knows these by their numbers.
enum class SubscriptUse : std::uint8_t {
    Row,      ///< The x of `tile[y][x]`.
    FirstRow, ///< The i of `tile[0][i]`.
    Member,   ///< The i of `body.position[i]`.
};

/// Which functions run on the device: under NVRTC all do.
enum class DeviceFunctions : std::uint8_t { All, Marked };

/// The marks of one program. They are placed by the looks of the text, which macros can deceive, so the marked source
/// may fail to compile where the source does not. The marks of the lines that are to blame are then dropped.
///
/// Lines are counted as in model/source_file.h. The marks in a macro all count for the first line of its #define.
class SubscriptMarks {
public:
    /// The files must outlive it.
    SubscriptMarks(std::span<const SourceFile> files, DeviceFunctions functions);

    /// `text` is the file with this number, perhaps after edits that keep its lines.
    std::string addTo(std::string_view text, int file);

    /// The lines whose marks can cause an error in `line`: itself, or else the macros that it uses.
    std::set<int> markedLinesBehind(int line) const;
    /// Those that addTo() has marked, and that are not dropped.
    const std::set<int>& markedLines() const { return m_marked; }
    /// From now on addTo() leaves these lines as they are. False if there are none.
    bool drop(std::set<int> lines);
    const std::set<int>& droppedLines() const { return m_dropped; }

private:
    struct Macro {
        int line = 0;
        std::vector<std::string_view> body; ///< Its tokens.
    };

    /// The names in `words` that are macros, and those that their bodies use in turn.
    std::set<std::string_view> macrosReachedFrom(std::vector<std::string_view> words) const;

    std::span<const SourceFile> m_files;
    DeviceFunctions m_functions;
    std::multimap<std::string_view, Macro> m_macros;
    std::set<std::string_view> m_quotingMacros{"assert"}; ///< These make a string of an argument.
    std::set<int> m_marked;
    std::set<int> m_dropped;
};

/// A macro such as assert() makes a string of its argument, marks and all. This gives back the user's own text.
std::string withoutSubscriptMarks(std::string text);

struct SubscriptBounds {
    std::uint64_t count = 0;
    SubscriptUse use = SubscriptUse::Row;
};

/// For the name in PTX of a function that marks a subscript. That takes the index and the array's text in brackets, and
/// returns the index.
std::optional<SubscriptBounds> boundsMarkedBy(std::string_view symbol);

} // namespace kp
