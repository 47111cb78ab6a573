//! Repairs the cells of a column as the lines of one text, so that neighbours are evidence.

/// A cell that was garbled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepairedCell {
    /// Its place among the cells.
    pub index: usize,
    /// Its mended text.
    pub text: String,
}

/// Mends mojibake in some cells of one column, and returns those that changed, in order.
///
/// ```
/// let repaired = bukva::column::repair_cells(["Zoë", "RenÃ©e", "Ann"]);
/// assert_eq!((repaired.len(), repaired[0].index, &*repaired[0].text), (1, 1, "Renée"));
/// ```
pub fn repair_cells<'a>(cells: impl IntoIterator<Item = &'a str>) -> Vec<RepairedCell> {
    let (mut lines, mut ends) = (String::new(), Vec::new());
    for cell in cells {
        lines.push_str(cell);
        ends.push(lines.len());
        lines.push('\n');
    }
    let repair = crate::repair(&lines);
    let mut steps = repair.steps.iter().peekable();
    let mut repaired = Vec::new();
    // No step crosses the end of a line, so each lies in one cell.
    while let Some(first) = steps.next() {
        let index = ends.partition_point(|&end| end < first.span.end);
        let start = index.checked_sub(1).map_or(0, |previous| ends[previous] + 1);
        let mut last = first;
        while let Some(step) = steps.next_if(|step| step.span.end <= ends[index]) {
            last = step;
        }
        let (before, after) = (first.span.start - start, ends[index] - last.span.end);
        let text = repair.text[first.mended.start - before..last.mended.end + after].to_owned();
        repaired.push(RepairedCell { index, text });
    }
    repaired
}
