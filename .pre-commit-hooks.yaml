- id: jiaodui
  name: jiaodui
  description: Report mistakes in Chinese text.
  entry: jiaodui check
  language: python
  files: (?i)\.(txt|md|markdown|mdx|qmd|rmd|rst|tex|typ|ipynb|po|html?|srt|vtt|ass|docx)$
  require_serial: true
- id: jiaodui-fix
  name: jiaodui fix
  description: Correct the wrong Chinese characters that are nearly certain.
  entry: jiaodui fix
  language: python
  files: (?i)\.(txt|md|markdown|html?|srt|vtt|ass)$
  require_serial: true
