job "heredocs" {
  task "t" {
    driver = "other"
    config {
      empty = <<END
END
      plain = <<END
END of the line
 END-x ${1}

  
$${a} $$${b} %%{c} \n """
${1}
      END
      indented = <<-END
        a
          b

  
        ${1}
      END
      tabs = <<-END
		a
			b
	END
      directives = <<-END
        %{ for x in [1, 2] ~}
        a${x}
        %{ endfor ~}
        %{ if false }b%{~ else }c%{ endif }
      END
    }
  }
}
