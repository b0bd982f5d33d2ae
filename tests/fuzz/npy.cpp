#include "formats/data/npy.h"

#include "fuzzer.h"

void kp::fuzz(std::string_view bytes) {
    const NumberTable table = readNpy(bytes);
    require(table.shape == readNpyHeader(bytes).shape, "the header alone gives the same shape");
    std::size_t size = table.holdsStructs() ? table.structSize : sizeOf(table.leaf.scalar);
    for (const std::int64_t extent : table.shape)
        size *= extent;
    require(size == table.bytes.size(), "the bytes fill the shape");
    for (const Leaf& field : table.fields)
        require(field.offset + sizeOf(field.scalar) <= table.structSize, "a field lies in its struct");
}
