#pragma once

// The sections of the panel, from top to bottom.
namespace kp::gui {

class Section;
struct Tab;

Section* makeProgramSection(Tab& tab);
Section* makeLaunchesSection(Tab& tab);
Section* makeReferenceSection(Tab& tab);
Section* makeValuesSection(Tab& tab);
Section* makeBuffersSection(Tab& tab);
Section* makeLoopSection(Tab& tab);
Section* makeDefinesSection(Tab& tab);
Section* makeSymbolsSection(Tab& tab);
Section* makeTexturesSection(Tab& tab);
Section* makePlaygroundSection(Tab& tab);

} // namespace kp::gui
