@param dev.dimload.web.ErrorPage page
@template.part.layout(title = page.title(), content = @`
  <h1>${page.title()}</h1>
  <p class="lead">${page.getMessage()}</p>
  <p><a href="/">All feeds</a></p>
`)
