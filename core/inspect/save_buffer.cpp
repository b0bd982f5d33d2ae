#include "inspect/save_buffer.h"

#include "formats/data/csv.h"
#include "formats/data/image.h"
#include "formats/data/netpbm.h"
#include "formats/data/npy.h"
#include "formats/extension.h"
#include "inspect/buffer_image.h"
#include "inspect/colour_map.h"
#include "inspect/still.h"
#include "platform/large_files.h"

namespace kp {

namespace {

std::string pngOf(const BufferReader& buffer) {
    if (isImage(buffer.layout))
        return writePng(imageOf(buffer));
    const Still still(buffer.layout, 8192);
    Still::Range range;
    still.widen(range, buffer);
    const auto colourOf = [&](double value) { return heatColour(value, range.minimum, range.maximum); };
    return writePng(still.width(), still.height(), still.pixels(buffer, colourOf));
}

std::string netpbmOf(const BufferReader& buffer, bool hasColours) {
    NumberTable image = imageOf(buffer);
    if (image.shape[2] > 1 && !hasColours)
        throw InputError(buffer.layout.name + " holds colours, and a .pgm only grey; save it as .ppm");
    if (hasColours)
        image = withChannels(std::move(image), 3);
    return writeNetpbm(image);
}

/// A piece at a time, since a buffer may be larger than this machine's free memory.
void appendElements(FileDraft& file, const BufferReader& buffer, bool asText) {
    const BufferLayout& layout = buffer.layout;
    const std::int64_t piece = std::max<std::int64_t>(1, (4 << 20) / layout.type.size);
    std::vector<std::byte> elements;
    for (std::int64_t first = 0; first < layout.elements(); first += piece) {
        elements.resize(std::min(piece, layout.elements() - first) * layout.type.size);
        buffer.read(first, elements);
        if (asText)
            file.append(writeCsv(layout, elements, first));
        else
            file.append(elements);
    }
}

} // namespace

void requireSavableExtension(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    if (extension != ".npy" && extension != ".csv" && extension != ".png" && extension != ".pgm" && extension != ".ppm")
        throw InputError("cannot save to " + path.string() +
                         ": the name must end in .npy, .csv, .png, .pgm or .ppm, or for a whole run in .gif");
}

void saveBuffer(const BufferReader& buffer, const std::filesystem::path& path) {
    requireSavableExtension(path);
    const std::string extension = extensionOf(path);
    try {
        FileDraft file(path);
        if (extension == ".npy")
            file.append(npyHeader(buffer.layout));
        if (extension == ".png")
            file.append(pngOf(buffer));
        else if (extension == ".pgm" || extension == ".ppm")
            file.append(netpbmOf(buffer, extension == ".ppm"));
        else
            appendElements(file, buffer, extension == ".csv");
        file.finish();
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp
