#pragma once

#include "formats/number_table.h"
#include "model/report.h"

#include <filesystem>

namespace kp {

/// With links resolved. Throws InputError for a file that a playground in `folder` may not read.
std::filesystem::path locateDataFile(const std::string& folder, const std::string& name);

/// The dense elements of a buffer from the .npy, .csv or image file `name` in `folder`. Throws InputError.
std::vector<std::byte> loadDataFile(const BufferLayout& layout, const std::string& folder, const std::string& name);

/// What a data file holds, as far as that decides a buffer's shape and type.
struct DataFileOutline {
    std::vector<std::int64_t> shape; ///< An image's is height, width and channels.
    Scalar scalar = Scalar::F32;
    std::size_t structFields = 0; ///< The numbers in each of its structs, if it holds such.
    bool isImage = false;
};

/// Reads no more than it must, which of a .csv is all. `likelyCount` is as for readCsv(). Throws InputError.
DataFileOutline outlineDataFile(const std::string& path, std::int64_t likelyCount);

} // namespace kp
