#include "window/ssh_prompt.h"

#include "appearance/widgets.h"
#include "worker/remote/ssh.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>
#include <cstdio>

namespace kp::gui {

bool isAskedBySsh() { return qEnvironmentVariableIsSet(remote::askingVariable); }

int answerSsh(const QString& question) {
    endWithParent(); // The login can be stopped meanwhile.
    // OpenSSH sets this variable for a confirmation and for a notice, but not for its question about a new host.
    const QString kind = qEnvironmentVariable("SSH_ASKPASS_PROMPT");
    const bool isYesOrNo = kind == "confirm" || question.contains("(yes/no");

    QDialog dialog;
    dialog.setWindowTitle("ssh asks");
    auto* column = new QVBoxLayout(&dialog);
    QLabel* label = plainLabel(question.trimmed());
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(label);
    auto* secret = new QLineEdit;
    secret->setEchoMode(QLineEdit::Password);
    secret->setAccessibleName(question);
    secret->setMinimumWidth(40 * dialog.fontMetrics().averageCharWidth());
    column->addWidget(secret);
    secret->setVisible(!isYesOrNo && kind != "none");
    auto* buttons = new QDialogButtonBox(isYesOrNo ? QDialogButtonBox::Yes | QDialogButtonBox::No
                                                   : QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    column->addWidget(buttons);
    if (QPushButton* no = buttons->button(QDialogButtonBox::No)) {
        no->setDefault(true);
        no->setFocus();
    }
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return 1;
    std::puts(isYesOrNo ? "yes" : secret->text().toLocal8Bit().constData());
    return 0;
}

} // namespace kp::gui
