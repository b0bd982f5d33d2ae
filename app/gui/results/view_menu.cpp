#include "results/view_menu.h"

#include "appearance/widgets.h"
#include "results/buffer_panel.h"
#include "results/picture_view.h"
#include "results/prompt_bar.h"

#include <QRegularExpression>
#include <cmath>

namespace kp::gui {

using View = BufferPanel::View;
using Mode = ValueRange::Mode;

ViewMenu::ViewMenu(BufferPanel& panel, QWidget* parent) : QMenu(parent), m_panel(panel), m_state(panel.state()) {
    addDifferences();
    addSeparator();
    addColours();
    addRanges();
    addOverlays();
    addNumberFormats();
    showOnlyIf(addAction("&Fold to a width…", this, &ViewMenu::askForFoldWidth),
               [this] { return m_state.layout.shape.size() == 1 && m_panel.view() != View::Plot; });
    addSeparator();
    for (const auto& [text, factor] : {std::pair("Zoom in\t+", 2.0), {"Zoom out\t-", 0.5}, {"Zoom to fit\t0", 0.0}}) {
        const auto zoom = [this, by = factor] {
            if (PictureView* view = m_panel.pictureView())
                view->zoomBy(by);
        };
        showOnlyIf(addAction(text, this, zoom),
                   [this] { return m_panel.pictureView() && m_panel.pictureView()->showsCells(); });
    }
    addSeparator();
}

QAction* ViewMenu::addOption(QMenu& menu, const QString& text, const Condition& isOn,
                             const std::function<void()>& choose) {
    QAction* action = menu.addAction(text, this, [this, choose] {
        choose();
        m_panel.applyOptions();
    });
    action->setCheckable(true);
    connect(&menu, &QMenu::aboutToShow, action, [action, isOn] { action->setChecked(isOn()); });
    return action;
}

QAction* ViewMenu::addSwitch(QMenu& menu, const QString& text, bool& option) {
    return addOption(menu, text, [&option] { return option; }, [&option] { option = !option; });
}

void ViewMenu::showOnlyIf(QAction* action, const Condition& condition) {
    connect(this, &QMenu::aboutToShow, action, [action, condition] { action->setVisible(condition()); });
}

void ViewMenu::addDifferences() {
    using Version = BufferRef::Version;
    const std::array<std::pair<const char*, std::optional<Version>>, 4> choices{
        {{"&Values", std::nullopt},
         {"Difference from the &initial contents", Version::Initial},
         {"Difference from the &previous run", Version::PreviousRun},
         {"Difference from &expect", Version::Expected}}};
    for (const auto& choice : choices) {
        const std::optional<Version> version = choice.second;
        const auto isOn = [this, version] {
            return version ? m_state.contents.minus && m_state.contents.minus->version == version
                           : !m_state.contents.minus;
        };
        QAction* action =
            addOption(*this, choice.first, isOn, [this, version] { m_state.options.differenceFrom = version; });
        action->setObjectName(!version ? "showValues" : version == Version::Expected ? "showWrongCells" : "");
        connect(this, &QMenu::aboutToShow, action,
                [this, action, version] { action->setEnabled(!version || m_panel.offers(*version)); });
    }
}

void ViewMenu::addColours() {
    QMenu* menu = addMenu("&Colours");
    showOnlyIf(menu->menuAction(), [this] {
        return (m_panel.view() == View::HeatMap && !m_state.asColours) || m_panel.view() == View::Surface;
    });
    for (const auto& choice : {std::pair("&Viridis", ColourMap::Viridis),
                               {"&Inferno", ColourMap::Inferno},
                               {"&Blue to red", ColourMap::Diverging},
                               {"&Grey", ColourMap::Grey}}) {
        const ColourMap map = choice.second;
        addOption(
            *menu, choice.first, [this, map] { return m_state.colouring().map == map; },
            [this, map] { m_state.colouring().map = map; });
    }
}

void ViewMenu::addRanges() {
    const auto hasScale = [this] { return m_panel.pictureView() && !m_state.asColours; };
    QMenu* menu = addMenu("&Range");
    showOnlyIf(menu->menuAction(), hasScale);
    for (const auto& choice : {std::pair("&Automatic", Mode::Automatic),
                               {"&Symmetric about 0", Mode::Symmetric},
                               {"&Locked", Mode::Locked}}) {
        const Mode mode = choice.second;
        addOption(
            *menu, choice.first, [this, mode] { return m_state.colouring().range.mode == mode; },
            [this, mode] {
                ValueRange& range = m_state.colouring().range;
                const Axis axis = m_panel.pictureView() ? m_panel.pictureView()->picture().axis : Axis();
                range = {mode, range.isLog && mode != Mode::Symmetric, axis.low, axis.high};
            });
    }
    menu->addAction("Lock &to…", this, &ViewMenu::askForRange);
    menu->addSeparator();
    addOption(
        *menu, "Lo&garithmic", [this] { return m_state.colouring().range.isLog; },
        [this] {
            ValueRange& range = m_state.colouring().range;
            range.isLog = !range.isLog;
            if (range.mode == Mode::Symmetric)
                range.mode = Mode::Automatic;
        });
    showOnlyIf(addSwitch(*this, "&Histogram", m_state.options.showsHistogram),
               [this, hasScale] { return hasScale() && m_panel.pictureView()->showsCells(); });
}

void ViewMenu::addOverlays() {
    ViewOptions& options = m_state.options;
    const auto isMap = [this] { return m_panel.view() == View::HeatMap; };
    const auto isMapOfValues = [this, isMap] { return isMap() && !m_state.asColours; };
    showOnlyIf(addSwitch(*this, "&Numbers when zoomed in", options.showsNumbers), isMapOfValues);
    showOnlyIf(addSwitch(*this, "Contour &lines", options.showsContours), isMapOfValues);
    showOnlyIf(addSwitch(*this, "&Arrows of the gradient", options.showsGradient),
               [this, isMapOfValues] { return isMapOfValues() && m_state.layout.shape.size() > 1; });
    showOnlyIf(addSwitch(*this, "Mark cells that &differ from expect", options.marksMismatches),
               [this] { return m_panel.offers(BufferRef::Version::Mismatches); });
    showOnlyIf(addSwitch(*this, "Outline &blocks", options.outlinesBlocks), isMap);
    showOnlyIf(addSwitch(*this, "Outline &warps", options.outlinesWarps), isMap);
    QMenu* launches = addMenu("&Outlined launch");
    showOnlyIf(launches->menuAction(), [this, isMap] { return isMap() && m_state.launches.size() > 1; });
    connect(launches, &QMenu::aboutToShow, this, [this, launches] { listLaunches(*launches); });
}

void ViewMenu::listLaunches(QMenu& menu) {
    menu.clear();
    for (std::size_t k = 0; k < m_state.launches.size(); ++k) {
        const QString text = QString::number(k + 1) + ". " + withoutMnemonics(qt(m_state.launches[k].kernel));
        const auto isOn = [this, k] { return m_state.outlinedLaunch() == &m_state.launches[k]; };
        addOption(menu, text, isOn, [this, k] {
            m_state.options.outlinedLaunch = k;
            m_state.options.outlinesBlocks = true;
        })->setChecked(isOn());
    }
}

void ViewMenu::addNumberFormats() {
    NumberFormat& format = m_state.options.format;
    const auto isTable = [this] { return m_panel.view() == View::Table; };
    showOnlyIf(addSwitch(*this, "He&xadecimal", format.isHex), isTable);
    QMenu* menu = addMenu("P&recision");
    showOnlyIf(menu->menuAction(), isTable);
    for (const int digits : {2, 3, 4, 6, 9, 12, 0}) {
        addOption(
            *menu, digits == 0 ? "Every digit" : QString::number(digits) + " digits",
            [&format, digits] { return format.digits == digits; }, [&format, digits] { format = {.digits = digits}; });
    }
    showOnlyIf(addSwitch(*this, "&Mark changed cells", m_state.options.marksChanges), isTable);
}

void ViewMenu::askForRange() {
    const Axis axis = m_panel.pictureView() ? m_panel.pictureView()->picture().axis : Axis();
    const QString now = QString::number(axis.low) + " to " + QString::number(axis.high);
    m_panel.prompt().ask("Range", now, "0 to 1", [this](const QString& text) {
        const QStringList ends = text.split(QRegularExpression("(to|[,;\\s])+"), Qt::SkipEmptyParts);
        std::array<bool, 2> isNumber{};
        const double low = ends.value(0).toDouble(&isNumber.front());
        const double high = ends.value(1).toDouble(&isNumber.back());
        if (ends.size() != 2 || !isNumber[0] || !isNumber[1] || !std::isfinite(low) || !std::isfinite(high))
            throw InputError("give two numbers, such as 0 to 1");
        ValueRange& range = m_state.colouring().range;
        if (low >= high)
            throw InputError("the first number must be less than the second");
        if (range.isLog && low <= 0)
            throw InputError("a logarithmic range must start above 0");
        range = {Mode::Locked, range.isLog, low, high};
        m_panel.applyOptions();
    });
}

void ViewMenu::askForFoldWidth() {
    const std::int64_t width = m_state.options.foldWidth;
    m_panel.prompt().ask("Cells in a row", width > 0 ? QString::number(width) : QString(), "automatic",
                         [this](const QString& text) {
                             if (!text.isEmpty() && text.toLongLong() < 1)
                                 throw InputError("give a whole number above 0, or nothing for an automatic width");
                             m_state.options.foldWidth = text.toLongLong();
                             m_state.viewport = {};
                             m_panel.applyOptions();
                         });
}

} // namespace kp::gui
