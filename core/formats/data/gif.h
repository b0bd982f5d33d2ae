#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

struct GifFileType;

namespace kp {

/// Makes the bytes of a GIF that loops for ever.
class GifWriter {
public:
    /// Each pixel of a frame becomes a square of `scale` × `scale`.
    GifWriter(int width, int height, int scale);

    /// `pixels` are 0xAARRGGBB, row by row. Up to 256 colours a frame are kept exactly.
    void addFrame(std::span<const std::uint32_t> pixels, int centiseconds);
    /// Call it once, after the last frame.
    std::string finish();

private:
    struct Close {
        void operator()(GifFileType* file) const noexcept;
    };

    int m_width;
    int m_height;
    int m_scale;
    std::unique_ptr<std::string> m_bytes = std::make_unique<std::string>(); ///< giflib holds its address.
    std::unique_ptr<GifFileType, Close> m_file;
};

} // namespace kp
