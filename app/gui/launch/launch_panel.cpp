#include "launch/launch_panel.h"

#include "engine/problems.h"
#include "engine/tab.h"
#include "launch/device_box.h"
#include "launch/guess_box.h"
#include "launch/program_box.h"
#include "launch/section.h"
#include "launch/sections.h"
#include "loop/slider_box.h"

#include <QVBoxLayout>
#include <algorithm>

namespace kp::gui {

LaunchPanel::LaunchPanel(Tab& tab)
    : m_tab(tab), m_notices(new Notices), m_program(makeProgramSection(tab)), m_sections{m_program,
                                                                                         makeLaunchesSection(tab),
                                                                                         makeReferenceSection(tab),
                                                                                         makeValuesSection(tab),
                                                                                         makeBuffersSection(tab),
                                                                                         makeLoopSection(tab),
                                                                                         makeDefinesSection(tab),
                                                                                         makeSymbolsSection(tab),
                                                                                         makeTexturesSection(tab),
                                                                                         makePlaygroundSection(tab)} {
    m_notices->setObjectName("panelNotices");
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(4, 6, 8, 6);
    layout->setSpacing(3);
    layout->addWidget(new DeviceBox(tab));
    layout->addWidget(m_notices);
    layout->addWidget(new GuessBox(tab));
    layout->addWidget(m_program);
    layout->addWidget(new ProgramBox(tab));
    layout->addWidget(new SliderBox(tab));
    for (Section* section : std::span(m_sections).subspan(1))
        layout->addWidget(section);
    layout->addStretch(1);
    for (Section* section : m_sections)
        section->setOnValueAdded([this](const std::string& field) { reveal(field); });
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(340);
    setOpenSections({"Launches", "Values", "Buffers"});
    connect(&tab.liveCheck, &LiveCheck::checked, this, &LaunchPanel::refresh);
    connect(&tab.runner, &Runner::outcomeChanged, this, &LaunchPanel::refresh);
}

bool LaunchPanel::reveal(const std::string& field) {
    const auto section = std::ranges::find_if(m_sections, [&](Section* candidate) { return candidate->covers(field); });
    if (section == m_sections.end())
        return false;
    focusAndScrollTo((*section)->reveal(field));
    return true;
}

QStringList LaunchPanel::openSections() const {
    QStringList titles;
    for (const Section* section : m_sections) {
        if (section->isOpen())
            titles += section->objectName();
    }
    return titles;
}

void LaunchPanel::setOpenSections(const QStringList& titles) {
    for (Section* section : m_sections)
        section->setOpen(section == m_program || titles.contains(section->objectName()));
}

void LaunchPanel::fillLater() {
    m_isWaiting = true;
    QTimer::singleShot(1, this, [this] {
        m_isWaiting = false;
        refresh();
    });
}

void LaunchPanel::refresh() {
    if (m_isWaiting)
        return;
    const bool parses = m_tab.document.setupParses();
    const Setup& setup = m_tab.document.setup();
    const bool isProgram = setup.program && setup.launches.empty() && setup.buffers.empty();
    for (Section* section : m_sections) {
        section->setEnabled(parses);
        const bool servesPrograms = section->covers("values") || section->covers("defines") || section->covers("title");
        section->setVisible(section == m_program ? setup.program || !setup.sources.empty()
                                                 : !isProgram || servesPrograms);
    }
    if (!parses) {
        const Finding& error =
            *std::ranges::find(m_tab.document.parsed().findings, Severity::Error, &Finding::severity);
        m_notices->setFindings({{.message = "This panel is off until the text in the Set-up tab is mended.",
                                 .hint = "Line " + std::to_string(error.line) + ": " + error.message}});
        return;
    }
    std::vector<Finding> findings;
    for (const Problem& problem : problemsOf(m_tab)) {
        if (problem.place == Problem::Place::Field && !problem.isOutdated)
            findings.push_back(problem.finding);
    }
    for (Section* section : m_sections) {
        const auto own = std::ranges::stable_partition(
            findings, [section](const Finding& finding) { return !section->covers(finding.field); });
        section->refresh({own.begin(), own.end()});
        findings.erase(own.begin(), own.end());
    }
    m_notices->setFindings(findings);
}

} // namespace kp::gui
