#include "history_report.h"

#include "explain/history.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

namespace kp {

TraceRequest traceOfCell(std::string_view cell, bool isOfProgram) {
    // The buffer of a whole program can be called rows[2].
    const std::size_t open = isOfProgram ? cell.rfind('[') : cell.find('[');
    if (open == 0 || open == std::string_view::npos || open + 2 >= cell.size() || !cell.ends_with(']'))
        throw UsageError(formatted("--cell takes a buffer and an index, as in u[5][7], but was given \"{}\"", cell));
    return {std::string(trimmed(cell.substr(0, open))), std::string(cell.substr(open + 1, cell.size() - open - 2))};
}

std::string describeWrites(const CellHistory& history, std::span<const SourceFile> files) {
    std::string text = describeHistory(history) + '\n';
    for (const CellWrite& write : history.writes) {
        text += formatted("{}: {}, {}: {} {}\n", describeLaunchOf(write), describeWriter(write),
                          describeLine(write.deed.line, files), write.cell, describeChange(write));
        std::vector<std::string> reads;
        if (write.earlierReads > 0)
            reads.push_back(counted(write.earlierReads, "other cell"));
        for (const CellRead& read : write.reads)
            reads.push_back(formatted("{} = {}", read.cell, read.value));
        if (!reads.empty())
            text += formatted("    after reading {}\n", joined(reads, ", "));
    }
    return printable(text);
}

} // namespace kp
