#pragma once

#include "formats/data/data_file.h"
#include "model/setup.h"

namespace kp {

/// Fills `buffer`, which is part of `setup`, from the file `name`, and gives it that file's shape. Extents that are
/// named values get the new numbers, so that the launches follow. The type becomes the file's, unless a launch uses the
/// buffer and its `present` type, which may be null, can take the numbers. Throws InputError.
void fitBufferToFile(Setup& setup, BufferSpec& buffer, const Type* present, const std::string& name,
                     const DataFileOutline& file);

} // namespace kp
