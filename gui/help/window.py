"""The Help window: a list and a search on the left, and a page on the right."""

from collections.abc import Iterator
from importlib.resources import files

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut, QTextBlock, QTextCursor, QTextFormat, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from gui.help.pages import GLOSSARY, Section, anchor, pages, search, sections
from gui.theme import font
from gui.widgets import stacked


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Evolectern help")
        self.query = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the glossary and the manual")
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setAccessibleName("Topics")
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("Page")
        self.text.setSearchPaths([str(files("docs").joinpath(GLOSSARY)).removesuffix(GLOSSARY)])
        self.text.document().setDefaultFont(font(15))
        self.text.document().setDocumentMargin(18)
        self.page = ""
        self._contents: list[Section] = []
        self._listed: list[Section] = []
        self.query.textChanged.connect(self._fill)
        self.query.returnPressed.connect(self.list.setFocus)
        self.list.currentRowChanged.connect(self._on_chosen)
        self.text.anchorClicked.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.query.setFocus)
        side = stacked(self.query, self.list, stretching=self.list)
        side.setFixedWidth(250)
        row = QHBoxLayout(self)
        row.addWidget(side)
        row.addWidget(self.text, stretch=1)
        self.resize(1080, 590)

    def open_manual(self) -> None:
        self._open([sections(page)[0] for page in pages()])

    def open_glossary(self) -> None:
        self._open(sections(GLOSSARY)[1:])

    def show_page(self, page: str, place: str = "") -> None:
        if page != self.page:
            self.page = page
            # Straight after code, Qt would put a table's first heading in the wrong row.
            self.text.setMarkdown(pages()[page].replace("```\n\n|", "```\n\n&nbsp;\n\n|"))
            self._set_type()
        bar, layout = self.text.verticalScrollBar(), self.text.document().documentLayout()
        headings = (b for b in self._blocks() if b.blockFormat().headingLevel() > 1)
        block = next((b for b in headings if anchor(b.text()) == place), None)
        layout.documentSize()  # which lays it all out, so that the bar has its range
        bar.setValue(int(layout.blockBoundingRect(block).top()) - 8 if block else 0)

    def _open(self, contents: list[Section]) -> None:
        self._contents = contents
        self.show()
        self.activateWindow()
        self.query.clear()
        self.query.setFocus()
        self._fill()

    def _fill(self) -> None:
        query = self.query.text().strip()
        self._listed = search(query) if query else self._contents
        self.list.clear()
        for each in self._listed:
            title = sections(each.page)[0].heading
            self.list.addItem(
                f"{each.heading} ({title})" if query and title != each.heading else each.heading
            )
        self.list.setCurrentRow(0)
        if not self._listed:
            self.page = ""
            self.text.setPlainText(f"Nothing has all of these words: {query}")

    def _on_chosen(self, row: int) -> None:
        if row >= 0:
            self.show_page(self._listed[row].page, anchor(self._listed[row].heading))

    def _follow(self, url: QUrl) -> None:
        if (page := url.path() or self.page) in pages() and url.isRelative():
            self.show_page(page, url.fragment())

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.text.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _set_type(self) -> None:
        """Qt's own Markdown is cramped, and lets code run off the page."""
        editing = QTextCursor(self.text.document())
        editing.beginEditBlock()
        for block in self._blocks():
            form = block.blockFormat()
            if form.headingLevel() > 1:
                form.setTopMargin(18)
                form.setBottomMargin(4)
            elif not (QTextCursor(block).currentTable() or block.textList()):
                is_code = _is_code(block)
                form.setTopMargin(0 if is_code and _is_code(block.previous()) else 9)
                form.setLeftMargin(16 * is_code)
            form.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(form)
        for table in self.text.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setCellPadding(4)
                look.setTopMargin(9)
                look.setBorderBrush(self.palette().mid())
                table.setFormat(look)
        editing.endEditBlock()


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence)
