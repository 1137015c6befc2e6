"""Side files as `reconcile` meets them."""

from workbench.core.run import Columns
from workbench.errors import Notices
from workbench.readers.roles import assign_roles, declared_roles
from workbench.readers.sheet import Reading, Sheet, Side


def is_plain(side: Side) -> bool:
    """Whether the file was read as plain lines."""
    role, sheet = side
    return (
        sheet.table.column_names == [role]
        and list(sheet.roles) == [(role, role)]
        and sheet.columns[0].is_text
    )


def columns_of(sheet: Sheet, reading: Reading) -> Columns:
    """A look at a side file's roles. The warnings are left to the join, which does this again."""
    options = reading.options
    declared = [pair for pair in declared_roles(options.col) if not (options.run and pair[1].isdecimal())]
    return assign_roles(sheet, declared, Notices())
