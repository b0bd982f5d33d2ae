#include "results/scene.h"

#include "inspect/field.h"
#include "results/legend.h"
#include "worker/client.h"

#include <cmath>

namespace kp::gui {
namespace {

constexpr int mostContourLevels = 12;
constexpr std::size_t mostContourSegments = 20'000;
constexpr std::size_t mostPointedOut = 24;

std::vector<Picture> fetchChannels(WorkerClient& client, const SceneRequest& request, PictureQuery query) {
    std::vector<Picture> channels(request.asColours ? 3 : 1);
    for (Picture& channel : channels) {
        channel = client.picture(request.contents.buffer, query, request.contents.minus);
        ++query.leaf;
    }
    return channels;
}

std::vector<std::size_t> rareNonFinite(const Picture& picture) {
    std::vector<std::size_t> pixels;
    for (std::size_t k = 0; picture.nonFinite > 0 && k < picture.values.size(); ++k) {
        if (!std::isfinite(picture.values[k]) && picture.gapAt(k) == Picture::Gap::None)
            pixels.push_back(k);
        if (pixels.size() > mostPointedOut)
            return {};
    }
    return pixels;
}

/// The pixels above or below 0 get a solid edge, and stripes through which the map stays in sight.
QImage stencilOf(const Picture& marks, QRgb edge, QRgb stripe, QRgb between) {
    QImage image(marks.width, marks.height, QImage::Format_ARGB32);
    if (image.isNull())
        throw std::bad_alloc();
    const auto isMarked = [&](int x, int y) {
        const std::size_t pixel = static_cast<std::size_t>(std::clamp(y, 0, marks.height - 1)) * marks.width +
                                  std::clamp(x, 0, marks.width - 1);
        return marks.gapAt(pixel) == Picture::Gap::None && marks.values[pixel] != 0;
    };
    for (int y = 0; y < marks.height; ++y) {
        auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < marks.width; ++x) {
            const bool isInside = isMarked(x - 1, y) && isMarked(x + 1, y) && isMarked(x, y - 1) && isMarked(x, y + 1);
            row[x] = !isMarked(x, y) ? 0 : !isInside ? edge : (x + y) % 4 == 0 ? stripe : between;
        }
    }
    return image;
}

/// `old` is given where it is of the same cells at the same time.
void addMarks(WorkerClient& client, const SceneRequest& request, const Sheet* old, Sheet& sheet) {
    const PictureQuery query{sheet.query.region, 0, sheet.query.maxWidth, sheet.query.maxHeight};
    if (request.contents.mask && request.map)
        sheet.maskImage = stencilOf(client.picture(*request.contents.mask, query), 0xE0D8D8D8, 0xB0A0A0A0, 0xB0A0A0A0);
    if (!request.contents.mismatches)
        return;
    sheet.mismatches = old && old->mismatches
                           ? old->mismatches
                           : std::make_shared<const Picture>(client.picture(*request.contents.mismatches, query));
    for (std::int64_t pixel = 0; pixel < std::ssize(sheet.mismatches->values); ++pixel) {
        if (sheet.mismatches->values[pixel] > 0)
            sheet.mismatchedPixels.push_back(pixel);
    }
    if (request.map)
        sheet.mismatchImage = stencilOf(*sheet.mismatches, mismatchColour, mismatchColour, 0);
}

void paint(Sheet& sheet, const SceneRequest& request) {
    const Picture& picture = sheet.picture();
    sheet.image = QImage(picture.width, picture.height, QImage::Format_ARGB32_Premultiplied);
    if (sheet.image.isNull())
        throw std::bad_alloc();
    const std::span pixels(reinterpret_cast<std::uint32_t*>(sheet.image.bits()), picture.values.size());
    if (request.asColours)
        paintChannels(std::span(*sheet.channels).first<3>(), pixels);
    else
        paintPicture(picture, request.map.value_or(ColourMap::Viridis), pixels);
    if (request.withContours) {
        std::vector<double> levels;
        for (const Axis::Tick& tick : picture.axis.ticks(mostContourLevels)) {
            if (tick.value > picture.axis.low && tick.value < picture.axis.high)
                levels.push_back(tick.value);
        }
        sheet.contours = contoursOf(picture, sheet.query.region, levels, mostContourSegments);
    }
}

} // namespace

std::int64_t Scene::mismatchCount() const {
    return whole.mismatches ? std::llround(whole.mismatches->mean * static_cast<double>(whole.mismatches->finite)) : 0;
}

Scene makeScene(WorkerClient& client, const BufferLayout& layout, const SceneRequest& request, const Scene* former) {
    const auto makeSheet = [&](const PictureQuery& query, const Sheet* old) {
        const bool isSameQuery = old && old->query == query;
        Sheet sheet{query};
        const bool isSameTime = isSameQuery && former->request.generation == request.generation;
        if (isSameTime && former->request.asColours == request.asColours)
            sheet.channels = old->channels;
        else
            sheet.channels = std::make_shared<std::vector<Picture>>(fetchChannels(client, request, query));
        sheet.rareNonFinite = rareNonFinite(sheet.picture());
        addMarks(client, request, isSameTime ? old : nullptr, sheet);
        if (request.map)
            paint(sheet, request);
        if (isSameQuery && former->request.outlined == request.outlined) {
            sheet.outlines = old->outlines;
        } else if (request.outlined) {
            const auto& [grid, block] = *request.outlined;
            sheet.outlines = std::make_shared<Outlines>(
                outlinesOf({.grid = grid, .block = block, .evaluated = true}, layout, sheet.picture(), query.region));
        }
        return sheet;
    };
    Scene scene{request, makeSheet(request.whole, former ? &former->whole : nullptr)};
    if (request.detail) {
        const Axis& axis = scene.whole.picture().axis;
        PictureQuery query = *request.detail;
        query.range = {ValueRange::Mode::Locked, axis.isLog, axis.low, axis.high};
        scene.detail = makeSheet(query, former && former->detail ? &*former->detail : nullptr);
    }
    if (Sheet& finest = scene.detail ? *scene.detail : scene.whole; request.arrowSpacing > 0)
        finest.arrows = gradientArrowsOf(finest.picture(), finest.query.region, request.arrowSpacing);
    return scene;
}

} // namespace kp::gui
