import xml.etree.ElementTree as etree

import markdown
from pymdownx.blocks import BlocksExtension
from pymdownx.blocks.block import Block


def render(text, is_known):
    class Ticket(Block):
        NAME = "ticket"
        ARGUMENT = True
        CACHE_VALIDATION = True

        def on_validate(self, parent):
            return is_known(self.argument)

        def on_create(self, parent):
            return etree.SubElement(parent, "div", {"data-ticket": self.argument})

    class Tickets(BlocksExtension):
        def extendMarkdownBlocks(self, md, block_mgr):
            block_mgr.register(Ticket, self.getConfigs())

    return markdown.markdown(text, extensions=[Tickets()])
