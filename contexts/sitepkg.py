"""The `sitepkg` context: let the assistant read the library's installed source."""

from contexts.attachment import SITE_PACKAGES, Attachment
from contexts.context import Context, Services
from contexts.library import Library


class SitePackages(Context):
    """The library's installed source, read-only."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        spellings = ((name, name.replace(".", "/"), f"@types/{name}") for name in library.modules)
        paths = dict.fromkeys(path for each in spellings for path in each)
        present = [p for path in paths for p in (path, f"{path}.py") if (library.site_packages / p).exists()]
        places = ", ".join(f"`{SITE_PACKAGES}/{path}`" for path in present) or f"`{SITE_PACKAGES}`"
        return Attachment(
            instruction=(
                f"The source of {library.name} {library.version}, which your code will run against, is in "
                f"{places}. It is read-only. Before you write code, search and read it to check every name "
                "and signature that you mean to use."
            ),
            # All of the folder, since a library's API is often defined in a package beside it.
            readable=(SITE_PACKAGES,),
        )
