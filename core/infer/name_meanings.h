#pragma once

#include "syntax/text.h"

namespace kp::infer {

// What the name of a parameter or a macro suggests. A name is only asked where the kernel's code does not tell.

/// Whether one of the parts of a name such as "numRows" or "NUM_ROWS" is among these lower-case words.
bool hasPart(std::string_view name, Words words);

/// What an integer measures.
enum class Measure {
    Width, ///< These three are the axes x, y and z, in this order.
    Height,
    Depth,
    Count, ///< A size along no particular axis: n, numElements.
    Inner, ///< The k of a matrix product. Without other sizes beside it, it could be anything.
    Pitch,
    Nothing,
};

Measure measureNamedBy(std::string_view name);

/// Whether it is a width, height, depth or count.
bool namesSize(std::string_view name);

/// The axis, from 0 for x, along which the name is the extent of the data and not of a tile or a filter; else -1.
int dataAxisNamedBy(std::string_view name);

/// A number that is small by its nature, as a radius or the channels of a pixel.
struct SmallCount {
    int usual = 0;       ///< 0 where the name does not say that it is small.
    bool isSize = false; ///< It may as well be larger, as the side of a filter may. Three channels are a convention.
};

SmallCount smallCountNamedBy(std::string_view name);

/// An offset, a colour or a level: something that may well be 0.
bool namesStart(std::string_view name);
/// The extent of a block or of its tile.
bool namesBlock(std::string_view name);
/// A real number that is close to 0, as a tolerance or a time step.
bool namesTinyReal(std::string_view name);
bool namesOutput(std::string_view name);

} // namespace kp::infer
