-- | Runs GHC on one command line: compiles its sources, and links them if it asks for a program.
module Session (Request (..), runSession) where

import Control.Monad (forM_, unless, void, when)
import Control.Monad.IO.Class (MonadIO, liftIO)
import qualified Data.ByteString.Char8 as Bytes
import Data.List (find, isPrefixOf, partition)
import Data.Maybe (fromMaybe, isJust, listToMaybe, maybeToList)
import GHC.Fingerprint (getFileHash)
import System.Directory (createDirectoryIfMissing, doesFileExist, removePathForcibly)
import System.Exit (ExitCode (..), exitFailure, exitWith)
import System.FilePath (dropExtension, normalise, takeBaseName, takeDirectory, takeExtension, (<.>), (</>))
import System.Process (rawSystem)

import GHC (Ghc, depanal, getSession, getSessionDynFlags, mgModSummaries, ms_mod_name)
import qualified GHC
import GHC.Driver.Phases (isHaskellishTarget, isSourceFilename)
import GHC.Driver.Session
  (DynFlags (..), GeneralFlag (..), GhcLink (..), GhcMode (..), addGlobalInclude, defaultFatalMessager,
   defaultFlushOut, gopt)
import GHC.Types.SrcLoc (mkGeneralLocated, unLoc)
import GHC.Unit.Module (IsBootInterface (..), moduleNameString)
import GHC.Utils.Misc (looksLikeModuleName)
import GHC.Utils.Panic (GhcException (..), throwGhcExceptionIO)

import Backend
import Installation
import Link
import Verify
import Version

data Request = Request
  { requestArguments :: [String]
  , isOneShot :: Bool
  , skipsLink :: Bool
  , repriseFlags :: [String]
  , planDirectory :: Maybe FilePath
  , installedDirectory :: Maybe FilePath
  }

runSession :: Installation -> Request -> IO ()
runSession installation request = GHC.defaultErrorHandler defaultFatalMessager defaultFlushOut $
  GHC.runGhc (Just hostLibraryDirectory) $ handleSourceError (\e -> GHC.printException e >> liftIO exitFailure) $ do
    initial <- getSessionDynFlags
    (links, operands) <- applyFlags request
    env <- getSession
    installBackend installation (verifyInterface env <$> installedDirectory request)
    let (sources, objects) = partition isSourceOperand operands
        (modules, others) = partition (\name -> not (isOneShot request) && isHaskellishTarget (name, Nothing)) sources
    summaries <- if null modules then pure [] else compileModules request modules
    compiled <- concat <$> mapM (compileOther installation request) (zip [1 ..] others)
    when links $ linkProgram installation request initial summaries (map msObjFilePath summaries ++ compiled ++ objects)

reportError :: MonadIO m => String -> m a
reportError = liftIO . throwGhcExceptionIO . CmdLineError

-- | Returns whether to link, and the operands.
applyFlags :: Request -> Ghc (Bool, [String])
applyFlags request = do
  initial <- getSessionDynFlags
  let mode = if isOneShot request then OneShot else CompManager
      defaults = initial {ghcMode = mode, ghcLink = LinkBinary, verbosity = 1}
      arguments = map ("-optc" ++) ["-ffunction-sections", "-fdata-sections"] ++ requestArguments request
        ++ ["-fasm", "-fplugin-trustworthy"]
  (flags, operands) <- fmap (map unLoc) <$> parseFlags defaults (map (mkGeneralLocated "on the commandline") arguments)
  forM_ (find ("-" `isPrefixOf`) operands) $ \flag -> reportError ("unrecognised flag: " ++ flag)
  let links = ghcLink flags /= NoLink && not (skipsLink request)
  when (isProfilingWay flags || gopt Opt_Hpc flags) $ reportError "Reprise does not support -prof or -fhpc"
  when (links && (isHostWay flags || ghcLink flags /= LinkBinary)) $
    reportError "Reprise links Haskell libraries statically, and only into programs"
  void $ GHC.setSessionDynFlags (maybe id setOutputDirectory (planDirectory request) flags) {ghcLink = NoLink}
  pure (links, map normalise operands)

-- | As @-outputdir@, but leaves the include path alone. That path is part of the flag hash, so a
-- new directory in it would make GHC recompile every module.
setOutputDirectory :: FilePath -> DynFlags -> DynFlags
setOutputDirectory directory flags =
  flags {objectDir = Just directory, hiDir = Just directory, stubDir = Just directory}

isSourceOperand :: String -> Bool
isSourceOperand operand = isSourceFilename operand || looksLikeModuleName operand

-- | Compiles the targets and what they import.
compileModules :: Request -> [String] -> Ghc [ModSummary]
compileModules request targets = do
  addTargets targets
  when (isJust (planDirectory request) && not hashesSources) $
    depanal [] False >>= liftIO . mapM_ removeIfChanged . mgModSummaries
  result <- GHC.load GHC.LoadAllTargets
  unless (GHC.succeeded result) (liftIO exitFailure)
  filter ((== NotBoot) . isBootSummary) . mgModSummaries <$> GHC.getModuleGraph

-- | Modification times miss a source that was replaced by an older file.
removeIfChanged :: ModSummary -> IO ()
removeIfChanged summary = do
  let record = msObjFilePath summary <.> "hash"
  hash <- Bytes.pack . show <$> getFileHash (msHsFilePath summary)
  recorded <- doesFileExist record >>= \exists -> if exists then Bytes.readFile record else pure mempty
  when (hash /= recorded) $ do
    removePathForcibly (msObjFilePath summary)
    createDirectoryIfMissing True (takeDirectory record)
    Bytes.writeFile record hash

-- | Compiles one file by itself, and returns its object file.
compileOther :: Installation -> Request -> (Int, FilePath) -> Ghc [FilePath]
compileOther installation request (index, source) = do
  session <- getSession
  let flags = hsc_dflags session
      output = case planDirectory request of
        Just directory -> Just (directory </> show index <.> "o")
        Nothing -> if isOneShot request then getOutputFile flags else Nothing
      includes = [installDirectory installation </> "include" | not (isHostWay flags)] ++ maybeToList (stubDir flags)
      withStubs = flags {includePaths = addGlobalInclude (includePaths flags) includes}
  liftIO $ do
    objects <- compileSource (setOutputFile output session {hsc_dflags = withStubs}) source
    -- Cmm has GHC's calling convention. Without its symbols, a program that reaches one fails to link.
    when (takeExtension source == ".cmm" && not (isHostWay flags)) $ forM_ objects $ \object ->
      runTool "as" ["/dev/null", "--noexecstack", "-o", object]
    pure objects

runTool :: FilePath -> [String] -> IO ()
runTool program arguments = rawSystem program arguments >>= \code -> unless (code == ExitSuccess) (exitWith code)

linkProgram :: Installation -> Request -> DynFlags -> [ModSummary] -> [FilePath] -> Ghc ()
linkProgram installation request initial summaries objects = do
  env <- getSession
  let flags = hsc_dflags env
      mainName = getMainModuleName flags
      root = find ((== mainName) . ms_mod_name) summaries
      output = fromMaybe (maybe "a.out" (dropExtension . msHsFilePath) root) (getOutputFile flags)
      writePlan = writeLinkPlan installation env initial (maybe flags ms_hspp_opts root) objects
      hasMain = isJust root || null summaries || gopt Opt_NoHsMain flags
  liftIO $ case planDirectory request of
    _ | not hasMain -> when (isJust (planDirectory request) || isJust (getOutputFile flags)) $
          reportError (concatMap ((++ ": ") . msHsFilePath) (listToMaybe summaries) ++ "a program needs a module "
                       ++ moduleNameString mainName)
    Just directory -> void (writePlan directory)
    Nothing -> do
      plan <- writePlan (fromMaybe (takeDirectory output) (objectDir flags) </> takeBaseName output <.> "reprise")
      when (verbosity flags > 0) $ putStrLn ("Linking " ++ output ++ " ...")
      runTool (getReprisePath installation) ("build" : plan : "-o" : output : repriseFlags request)
