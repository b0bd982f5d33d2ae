#pragma once

#include "formats/number_table.h"

// A camera stores its sensor's rows, and notes how it was held.
namespace kp {

/// What makes the stored pixels the picture that viewers show: the mirroring first.
struct Orientation {
    bool mirrorsColumns = false;
    bool mirrorsRows = false;
    bool transposes = false;
};

/// From the start of a JPEG or PNG file. Where its EXIF data are missing or damaged, the pixels stay as they are.
Orientation orientationOf(std::string_view start);

/// `image` is height × width × channels. It may be a header without bytes.
NumberTable upright(NumberTable image, const Orientation& orientation);

} // namespace kp
