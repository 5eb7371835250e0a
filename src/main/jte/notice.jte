@param dev.dimload.web.Notice page
@template.part.layout(title = page.title(), content = @`
  <h1>${page.title()}</h1>
  <p class="lead">${page.text()}</p>
  <p><a href="/">All feeds</a></p>
`)
