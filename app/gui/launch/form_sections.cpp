// The sections that are a plain form over their keys: the loop, textures, and the playground's own settings.
#include "appearance/widgets.h"
#include "device/profiles.h"
#include "infer/draft/setup_names.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"

#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace kp::gui {
namespace {

std::string bufferNameAt(const Setup& setup, std::size_t index) {
    return index < setup.buffers.size() ? setup.buffers[index].name : "";
}

class LoopSection final : public Section {
public:
    explicit LoopSection(Tab& tab) : Section(tab, "Loop", {"loop"}) {}

private:
    QString summary() const override {
        const LoopSpec& loop = setup().loop;
        if (loop.count.empty())
            return "once";
        return qt(loop.until.empty() ? loop.count + " times"
                                     : "until " + loop.until + ", at most " + loop.count + " times");
    }

    std::string outline() const override { return std::to_string(setup().loop.swaps.size()); }

    void build(QVBoxLayout& rows) override {
        QGridLayout& grid = addGrid(rows, false);
        const auto loop = memberOf(&Setup::loop);
        addRow(grid, "Count", expression(bindText("loop.count", memberOf(loop, &LoopSpec::count)), "1"),
               "How often the launches run at most. They can use the name iteration");
        addRow(grid, "Watch", bufferChoice(bindText("loop.watch", memberOf(loop, &LoopSpec::watch)), "no buffer"),
               "The buffer to show, whose largest change in an iteration is measured");
        addRow(grid, "Measure",
               expression(bindText("loop.measure", memberOf(loop, &LoopSpec::measure)), "the watched buffer's change"),
               "A number to measure in its place, such as sqrt(rr[0])");
        addRow(grid, "Until",
               expression(bindText("loop.until", memberOf(loop, &LoopSpec::until)), "the count is reached"),
               "The loop ends once the measured number is below this");
        const auto swaps = memberOf(loop, &LoopSpec::swaps);
        for (std::size_t place = 0; place < setup().loop.swaps.size(); ++place) {
            const auto side = [&](std::string SwapSpec::* member) {
                return bufferChoice(bindText("loop.swap", memberOf(itemOf(swaps, place), member)));
            };
            addRow(grid, "Swap",
                   sideBySide({{side(&SwapSpec::first), 1},
                               {plainLabel("with", "dim"), 0},
                               {side(&SwapSpec::second), 1},
                               {removeButton("this swap", swaps, place), 0}}));
        }
        QToolButton* add = button(linkButton("Swap two buffers after each iteration"), "new swap", [](Setup& next) {
            const std::size_t first = 2 * next.loop.swaps.size();
            next.loop.swaps.push_back({bufferNameAt(next, first), bufferNameAt(next, first + 1)});
        });
        add->setObjectName("addSwap");
        addRow(grid, {}, sideBySide({{add, 0}, {nullptr, 1}}));
    }
};

class TexturesSection final : public Section {
public:
    explicit TexturesSection(Tab& tab) : Section(tab, "Textures", {"textures"}) {
        setAddAction("new texture", [](Setup& next) {
            next.textures.push_back({.name = unusedName(next, "image"), .buffer = bufferNameAt(next, 0)});
        });
    }

private:
    QString summary() const override { return namesOf(setup().textures).join(", "); }
    std::string outline() const override { return namesOf(setup().textures).join('\n').toStdString(); }

    void build(QVBoxLayout& rows) override {
        if (setup().textures.empty())
            rows.addWidget(wrappingLabel("A texture reads a buffer, and is given to a cudaTextureObject_t.", "dim"));
        for (std::size_t place = 0; place < setup().textures.size(); ++place)
            addTexture(addGrid(rows, true), place);
    }

    void addTexture(QGridLayout& grid, std::size_t place) {
        const std::string& name = setup().textures[place].name;
        const std::string field = "textures." + name;
        const auto all = memberOf(&Setup::textures);
        const auto texture = itemOf(all, place);
        const auto text = [&](const char* key, std::string TextureSpec::* member) {
            return bindText(field + key, memberOf(texture, member));
        };
        const Binding coordinates{
            field + ".normalized", [texture](Setup& next) { return texture(next).normalized ? "0 to 1" : "in texels"; },
            [texture](Setup& next, const std::string& chosen) { texture(next).normalized = chosen == "0 to 1"; }};
        addRow(grid, "Name",
               sideBySide(
                   {{nameEdit(field, name, isNameTaken, renameTexture), 1}, {removeButton(qt(name), all, place), 0}}));
        addRow(grid, "Buffer", bufferChoice(text(".buffer", &TextureSpec::buffer)));
        addRow(grid, "Dimensions", picker(text(".dims", &TextureSpec::dims), {"1", "2"}));
        addRow(grid, "Outside", picker(text(".address", &TextureSpec::address), {"clamp", "border", "wrap", "mirror"}));
        addRow(grid, "Filter", picker(text(".filter", &TextureSpec::filter), {"point", "linear"}));
        addRow(grid, "Coordinates", picker(coordinates, {"in texels", "0 to 1"}));
        addWideRow(grid, notices(field));
    }
};

class PlaygroundSection final : public Section {
public:
    explicit PlaygroundSection(Tab& tab) : Section(tab, "Playground", {"title", "device", "timeout", "options"}) {}

private:
    QString summary() const override { return qt(setup().title); }
    std::string outline() const override { return {}; }

    void build(QVBoxLayout& rows) override {
        QGridLayout& grid = addGrid(rows, false);
        addRow(grid, "Title", expression(bindText("title", memberOf(&Setup::title))));
        addRow(grid, "Options", expression(bindList("options", memberOf(&Setup::options)), "such as --use_fast_math"),
               "Further options for NVRTC, with commas between them");
        ExpressionEdit* device = expression(bindText("device", memberOf(&Setup::device)), "any");
        device->offer([] {
            QStringList ids;
            for (const DeviceInfo& profile : simulatorProfiles())
                ids += qt(profile.id);
            return ids.filter(":");
        });
        addRow(grid, "Device", device,
               "The simulator profile that the file asks for, unless its reader chooses another");
        addRow(grid, "Time limit", expression(bindText("timeout", memberOf(&Setup::timeout)), "the device's"),
               "The seconds that the file asks for, unless its reader chooses otherwise. 0 is no limit");
    }
};

} // namespace

Section* makeLoopSection(Tab& tab) { return new LoopSection(tab); }
Section* makeTexturesSection(Tab& tab) { return new TexturesSection(tab); }
Section* makePlaygroundSection(Tab& tab) { return new PlaygroundSection(tab); }

} // namespace kp::gui
