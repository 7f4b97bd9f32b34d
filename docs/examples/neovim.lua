-- Neovim 0.11 or newer.
vim.lsp.config("lintkit", {
  cmd = { "lintkit", "lsp" },
  filetypes = { "python", "c", "cpp", "cuda" },
  root_markers = { "lintkit.toml" },
  workspace_required = true,
  on_attach = function(client, buffer)
    vim.api.nvim_create_autocmd("BufWritePre", {
      buffer = buffer,
      callback = function()
        vim.lsp.buf.format({ id = client.id, timeout_ms = 5000 })
      end,
    })
  end,
})
vim.lsp.enable("lintkit")
