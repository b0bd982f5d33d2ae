#include "formats/data/image.h"

#include "formats/data/netpbm.h"
#include "fuzzer.h"

// For a PNG's chunk, stb reserves what its length says before it finds the file cut off. It touches none of that.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): AddressSanitizer calls this.
extern "C" const char* __asan_default_options() { return "max_allocation_size_mb=256:allocator_may_return_null=1"; }

/// The first byte chooses the channels, and whether 16 bits are kept.
void kp::fuzz(std::string_view bytes) {
    if (bytes.empty())
        return;
    const int channels = 1 + (bytes[0] & 3);
    const std::string_view file = bytes.substr(1);
    // A real buffer bounds the size in the same way.
    const NumberTable header = readImageHeader(file);
    if (header.shape[0] * header.shape[1] > 1 << 16)
        return;

    const NumberTable image = readImage(file, channels, (bytes[0] & 4) != 0);
    require(image.shape == std::vector<std::int64_t>{header.shape[0], header.shape[1], channels},
            "the header alone gives the same size");
    require(static_cast<std::int64_t>(image.count()) == image.shape[0] * image.shape[1] * channels,
            "the numbers fill the shape");
    if (channels % 2 == 1 && image.count() > 0)
        require(readImage(writeNetpbm(image), channels, true).bytes == image.bytes, "a saved picture is read back");
}
