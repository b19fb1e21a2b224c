"""The files inside a workbook, their XML, and the links between them."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
MAIN_PART = "xl/workbook.xml"
_TYPES = "[Content_Types].xml"


def local(name: str) -> str:
    """A tag or an attribute without its prefix."""
    return name.rpartition(":")[2]


def children(parent: Element, *tags: str) -> list[Element]:
    return [node for node in parent if local(node.tag) in tags]


def child(parent: Element, tag: str) -> Element | None:
    return next((node for node in parent if local(node.tag) == tag), None)


def descendants(root: Element, *tags: str) -> list[Element]:
    return [node for node in root.iter() if local(node.tag) in tags]


def with_parents(root: Element, *tags: str) -> list[tuple[Element, Element]]:
    """Each descendant with one of `tags`, after its parent."""
    return [(parent, node) for parent in root.iter() for node in children(parent, *tags)]


def add(parent: Element, tag: str, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return SubElement(parent, parent.tag.removesuffix(local(parent.tag)) + tag, attributes)


def link_attribute(node: Element) -> str:
    """The name of the attribute by which `node` links to another part, usually `r:id`."""
    return next((name for name in node.attrib if name.endswith(":id")), "")


def _parse(content: bytes) -> Element:
    # Prefixes stay as written. ElementTree's own parser renames them and drops the unused ones,
    # and Excel then takes the file for damaged, since `mc:Ignorable` lists them by name.
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(content, True)
    return builder.close()


def _written(root: Element) -> bytes:
    text = tostring(root, encoding="unicode").replace("\r", "&#13;")
    return (_DECLARATION + text).encode("utf-8")


class Link(NamedTuple):
    id: str
    kind: str
    part: str


class Package:
    def __init__(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self._trees: dict[str, Element] = {}

    def tree(self, part: str) -> Element:
        """A part's XML. Changes to it are saved."""
        if part not in self._trees:
            self._trees[part] = _parse(self.parts[part])
        return self._trees[part]

    def links(self, owner: str) -> Iterator[Link]:
        if _links_part(owner) not in self.parts:
            return
        for node in self.tree(_links_part(owner)):
            target = posixpath.join(posixpath.dirname(owner), node.get("Target", ""))
            part = posixpath.normpath(target).lstrip("/")
            if part not in self.parts:
                part = unquote(part)
            if part in self.parts:
                yield Link(node.attrib["Id"], posixpath.basename(node.attrib["Type"]), part)

    def linked(self, owner: str, *kinds: str) -> list[str]:
        return [link.part for link in self.links(owner) if link.kind in kinds]

    def remove_linked(self, owner: str, kind: str) -> None:
        for link in [each for each in self.links(owner) if each.kind == kind]:
            del self.parts[link.part]
            links, types = self.tree(_links_part(owner)), self.tree(_TYPES)
            links[:] = [node for node in links if node.get("Id") != link.id]
            types[:] = [node for node in types if node.get("PartName") != f"/{link.part}"]

    def content(self) -> bytes:
        """The workbook, in which a part that has not changed is the same to the byte."""
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in self.parts.items():
                if name in self._trees:
                    written = _written(self._trees[name])
                    if written != _written(_parse(part)):
                        part = written
                # An OpenDocument file is known by this part, which must stand unpacked.
                archive.writestr(name, part, zipfile.ZIP_STORED if name == "mimetype" else None)
        return stream.getvalue()


def _links_part(owner: str) -> str:
    folder, name = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{name}.rels")
