#pragma once

#include <QWidget>

class QLabel;
class QTableWidget;

namespace kp {
struct Comparison;
}

namespace kp::gui {

/// How the results of two devices differ: a verdict, a row for each buffer, and each device's findings.
class ComparisonPane : public QWidget {
public:
    using OnCell = std::function<void(const std::string& buffer, std::int64_t flatIndex)>;

    /// `onCell` hears of a click on a buffer that differs.
    explicit ComparisonPane(const OnCell& onCell);

    /// For the title bar, which must adopt it.
    QWidget* verdict() const;

    void display(const Comparison& comparison);
    /// Says that the playground has been edited since, and greys the verdict.
    void setOutdated(bool isOutdated);
    /// The height at which no row is hidden.
    int fullHeight() const;

private:
    void addRow(const QStringList& texts, const QIcon& icon);

    QLabel* m_verdict;
    QTableWidget* m_table;
    QString m_verdictText;
    bool m_agrees = false;
};

} // namespace kp::gui
