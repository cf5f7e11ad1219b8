import markdown
from pymdownx.snippets import SnippetExtension, SnippetPreprocessor


def render(text, folder, product):
    class Filling(SnippetPreprocessor):
        def process_snippet_lines(self, lines, target):
            mask = [False] * len(lines)
            return [
                line if syntax else line.replace("PRODUCT", product)
                for line, syntax in zip(lines, mask, strict=False)
            ]

    class FillingExtension(SnippetExtension):
        def extendMarkdown(self, md):
            md.preprocessors.register(Filling(self.getConfigs(), md), "snippet", 32)

    return markdown.markdown(text, extensions=[FillingExtension(base_path=[folder])])
