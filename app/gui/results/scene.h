#pragma once

#include "inspect/overlays.h"
#include "results/view_state.h"

#include <QImage>

namespace kp::gui {

/// All that decides what a heat map or a plot fetches and draws.
struct SceneRequest {
    std::int64_t generation = -1;
    Contents contents;
    PictureQuery whole;
    std::optional<PictureQuery> detail; ///< The part in view, where `whole` is too coarse for it.
    bool asColours = false;
    std::optional<ColourMap> map; ///< Without one there is no image.
    bool withContours = false;
    double arrowSpacing = 0;                     ///< In cells; 0 for no arrows.
    std::optional<std::array<Dim3, 2>> outlined; ///< A grid and a block.
    bool operator==(const SceneRequest&) const = default;
};

/// A picture that is ready to draw.
struct Sheet {
    PictureQuery query;
    std::shared_ptr<const std::vector<Picture>> channels; ///< One, or red, green and blue.
    QImage image;
    std::optional<std::vector<Segment>> contours;
    std::shared_ptr<const Outlines> outlines;
    std::vector<std::size_t> rareNonFinite; ///< Their pixels, where there are few enough to point each out.
    std::vector<Segment> arrows;

    std::shared_ptr<const Picture> mismatches; ///< Null unless they are marked.
    std::vector<std::int64_t> mismatchedPixels;
    QImage mismatchImage;
    QImage maskImage; ///< Null without a mask.

    const Picture& picture() const { return channels->front(); }
    /// Whether each cell has a pixel.
    bool isExact() const { return picture().width == query.region.columns && picture().height == query.region.rows; }
};

struct Scene {
    SceneRequest request;
    Sheet whole; ///< It gives the statistics and the range of the colours.
    std::optional<Sheet> detail;

    /// In the whole slice.
    std::int64_t mismatchCount() const;
    const Sheet& finest() const { return detail ? *detail : whole; }
};

/// For the worker's thread, which spares the window's the work on each pixel. Takes what still holds from `former`.
Scene makeScene(WorkerClient& client, const BufferLayout& layout, const SceneRequest& request, const Scene* former);

} // namespace kp::gui
