#include "formats/data/csv.h"

#include "fuzzer.h"

/// The first byte is the number of cells that the buffer has.
void kp::fuzz(std::string_view bytes) {
    if (bytes.empty())
        return;
    const NumberTable table = readCsv(bytes.substr(1), static_cast<unsigned char>(bytes[0]));
    require(table.shape.size() == 2 && table.shape[0] * table.shape[1] == static_cast<std::int64_t>(table.count()),
            "the numbers fill the shape");
}
