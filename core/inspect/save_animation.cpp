#include "inspect/save_animation.h"

#include "formats/data/gif.h"
#include "formats/extension.h"
#include "inspect/axis.h"
#include "inspect/colour_map.h"
#include "inspect/still.h"
#include "platform/files.h"

namespace kp {

namespace {

constexpr std::size_t mostFrames = 200;
constexpr int longestSide = 512;
// In centiseconds. Browsers slow down a GIF whose frames are much shorter.
constexpr int shortestFrame = 4;
constexpr int longestFrame = 25;
constexpr int usualLength = 800;
constexpr int lastFrame = 150;

std::vector<const BufferReader*> evenChoice(std::span<const BufferReader> frames) {
    std::vector<const BufferReader*> chosen(std::min(frames.size(), mostFrames));
    for (std::size_t k = 0; k < chosen.size(); ++k)
        chosen[k] = &frames[k * (frames.size() - 1) / std::max<std::size_t>(chosen.size() - 1, 1)];
    return chosen;
}

/// In so few steps that they fit a GIF's palette, together with NaN and the infinities.
Still::Colouring steppedColours(const Still::Range& range) {
    constexpr int lastStep = 252;
    std::vector<std::uint32_t> steps(lastStep + 1);
    for (int step = 0; step <= lastStep; ++step)
        steps[step] = heatColour(step, 0, lastStep);
    return [steps, axis = Axis{range.minimum, range.maximum}](double value) {
        if (!std::isfinite(value))
            return heatColour(value, 0, 1);
        const double position = axis.positionOf(value);
        return steps[position > 0 ? std::lround(std::min(position, 1.0) * lastStep) : 0];
    };
}

} // namespace

bool isAnimationPath(const std::filesystem::path& path) { return extensionOf(path) == ".gif"; }

std::vector<BufferRef> framesOf(const std::string& buffer, std::span<const std::int64_t> iterations) {
    std::vector<BufferRef> frames;
    frames.reserve(iterations.size());
    for (const std::int64_t count : iterations)
        frames.push_back({buffer, BufferRef::Version::Frame, count});
    return frames;
}

void saveAnimation(std::span<const BufferReader> frames, const std::filesystem::path& path) {
    if (!isAnimationPath(path))
        throw InputError("cannot save an animation to " + path.string() + ": the name must end in .gif");
    if (frames.empty())
        throw InputError("cannot save " + path.string() + ": the run has kept no frames");
    const std::vector<const BufferReader*> shown = evenChoice(frames);
    const Still still(frames.front().layout, longestSide);
    Still::Range range;
    for (const BufferReader* frame : shown)
        still.widen(range, *frame);

    const Still::Colouring colourOf = steppedColours(range);
    const int delay = std::clamp(usualLength / static_cast<int>(shown.size()), shortestFrame, longestFrame);
    GifWriter gif(still.width(), still.height(), longestSide / std::max(still.width(), still.height()));
    for (const BufferReader* frame : shown)
        gif.addFrame(still.pixels(*frame, colourOf), frame == shown.back() ? lastFrame : delay);
    try {
        writeFileAtomically(path, gif.finish());
    } catch (const FileError& error) {
        throw InputError(error.what());
    }
}

} // namespace kp
